"""Puts a server of its own under load, on loopback, and fails if an answer or a request is lost.

python -m benchmarks.load {learners,crowded,exam} [--seconds N] [--learners N] [--cold] [--data FOLDER]
"""

# Locust must patch the standard library before anything else uses it.
from locust.env import Environment  # isort: skip

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import gevent
import numpy
import psutil

from benchmarks import users
from chengyu_site.tests.servers import Site, wait_until

RAMP_SECONDS = 50
CLASS_SIZE = 60
MAKE_EXAM = f"""
import json
from benchmarks.school import class_with_exam
exam, slips = class_with_exam({CLASS_SIZE})
print(json.dumps([exam.get_absolute_url(), exam.question_count, [(s.username, s.password) for s in slips]]))
"""

times: dict[str, list[float]] = defaultdict(list)


def environment_for(site: Site, crowd: dict[type[users.Browser], int]) -> Environment:
    for kind, number in crowd.items():
        kind.fixed_count, kind.host = number, site.url
    environment = Environment(user_classes=list(crowd), stop_timeout=60)
    environment.create_local_runner()
    environment.events.request.add_listener(note_time)
    return environment


def practise(site: Site, options: argparse.Namespace) -> Environment:
    crowd: dict[type[users.Browser], int] = {users.Learner: options.learners, users.Bare: 2}
    if options.scenario == "crowded":
        crowd |= {users.Writer: 10, users.Importer: 1}
    environment = environment_for(site, crowd)
    runner, total = environment.runner, sum(crowd.values())
    # Over the length of one round, so that the learners are spread over its questions.
    runner.start(total, spawn_rate=total / RAMP_SECONDS)
    gevent.sleep(RAMP_SECONDS)
    if not options.cold:
        times.clear()
    before = processor_seconds(site)
    gevent.sleep(options.seconds)
    used = (processor_seconds(site) - before) / options.seconds
    print("share of a core used by each process, Locust last:", *(f"{share:.0%}" for share in used))
    runner.quit()
    return environment


def sit_exam(site: Site, options: argparse.Namespace) -> Environment:
    pupil = users.Pupil
    pupil.exam, pupil.questions, pupil.slips = json.loads(site.manage("shell", "-v0", "-c", MAKE_EXAM))
    environment = environment_for(site, {pupil: CLASS_SIZE})
    environment.runner.start(CLASS_SIZE, spawn_rate=CLASS_SIZE)
    wait_until(lambda: users.counts["handed in"] == CLASS_SIZE or environment.runner.exceptions)
    environment.runner.quit()
    print(f"handed in: {users.counts['handed in']} of {CLASS_SIZE}")
    return environment


def processor_seconds(site: Site) -> numpy.ndarray:
    return numpy.array([sum(process.cpu_times()[:2]) for process in (*site.processes(), psutil.Process())])


def watch_memory(site: Site, samples: list[list[int]]) -> None:
    processes = site.processes()
    while True:
        samples.append([process.memory_info().rss >> 20 for process in processes])
        gevent.sleep(0.25)


def note_time(name: str, response_time: float, **kwargs: object) -> None:
    """Locust's own percentiles are rounded too far to compare with a view of two milliseconds."""
    times[name].append(response_time)


def report(environment: Environment) -> None:
    if "result" in times:
        times["all of a learner's"] = [
            t for name in ("start", "question", "answer", "result") for t in times[name]
        ]
    print(f"{'request':28}{'count':>7}{'median':>9}{'p95':>9}{'slowest':>9}  ms")
    for name, taken in sorted(times.items()):
        median, p95, slowest = numpy.percentile(taken, [50, 95, 100])
        print(f"{name:28}{len(taken):7}{median:9.1f}{p95:9.1f}{slowest:9.0f}")
    for name in sorted(name for name in times if name.startswith("bare") and "answer" in times):
        ratios = numpy.percentile(times["answer"], [50, 95]) / numpy.percentile(times[name], [50, 95])
        print(f"answer / {name}: {ratios[0]:.1f} at the median, {ratios[1]:.1f} at p95")
    print(f"failed requests: {environment.stats.total.num_failures}")
    for fault in (*environment.stats.errors.values(), *environment.runner.exceptions.values()):
        print(fault["traceback"] + fault["msg"] if isinstance(fault, dict) else fault.to_name())


def measure(folder: Path, options: argparse.Namespace) -> bool:
    site = Site(
        folder,
        CHENGYU_MODEL=options.model,
        CHENGYU_PRECOMPUTE="1",
        DJANGO_SETTINGS_MODULE="benchmarks.bare_site",
    )
    memory: list[list[int]] = []
    with site.serving(stdout=subprocess.DEVNULL):
        watcher = gevent.spawn(watch_memory, site, memory)
        if not options.cold:
            site.wait_for(lambda health: health.get("model", "").startswith(options.model), 900)
        table = "classes_response" if options.scenario == "exam" else "practice_answer"
        before = site.count(table)
        environment = (sit_exam if options.scenario == "exam" else practise)(site, options)
        watcher.kill()
        stored = site.count(table) - before
        print(f"model: {site.health()['model']}")
    print(f"peak memory: {max(map(sum, memory))} MB; of one process: {max(map(max, memory))} MB")
    report(environment)
    print(f"answers acknowledged: {users.counts['acknowledged']}; stored: {stored}")
    faults = environment.stats.total.num_failures or environment.runner.exceptions
    return not faults and stored == users.counts["acknowledged"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=["learners", "crowded", "exam"])
    parser.add_argument("--seconds", type=int, default=60, help="how long to measure once everyone plays")
    parser.add_argument("--learners", type=int, default=300)
    parser.add_argument("--model", choices=["bert", "bilstm"], default="bert")
    parser.add_argument("--cold", action="store_true", help="measure from the moment that the site is ready")
    parser.add_argument("--data", type=Path, help="a scratch data folder to keep for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not measure(arguments.data or Path(scratch), arguments))
