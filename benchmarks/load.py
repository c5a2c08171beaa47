"""Puts servers of its own under load, on loopback, and fails if an answer or a request is lost.

With several servers they share one PostgreSQL, and the first is killed halfway.
"""

# Locust must patch the standard library before anything else uses it.
from locust.env import Environment  # isort: skip

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import gevent
import numpy
import psutil

from benchmarks import deployment, users
from chengyu_site.tests.servers import Site, wait_until

MAKE_EXAM = """
import json
from benchmarks.school import class_with_exam
exam, slips = class_with_exam({})
print(json.dumps([exam.get_absolute_url(), exam.question_count, [(s.username, s.password) for s in slips]]))
"""

Figures = dict[str, float]
times: dict[str, list[float]] = defaultdict(list)


def environment_for(servers: list[Site], crowd: dict[type[users.Browser], int]) -> Environment:
    users.Browser.host, users.Browser.servers = servers[0].url, cycle(site.url for site in servers)
    for kind, number in crowd.items():
        kind.fixed_count = number
    environment = Environment(user_classes=list(crowd), stop_timeout=60)
    environment.create_local_runner()
    environment.events.request.add_listener(note_time)
    return environment


def practise(servers: list[Site], options: argparse.Namespace) -> Environment:
    crowd: dict[type[users.Browser], int] = {users.Learner: options.learners, users.Bare: 2}
    if options.scenario == "crowded":
        crowd |= {users.Writer: 10, users.Importer: 1}
    environment = environment_for(servers, crowd)
    runner, total = environment.runner, sum(crowd.values())
    runner.start(total, spawn_rate=total / options.ramp)
    gevent.sleep(options.ramp)
    if not options.cold:
        times.clear()
    before = processor_seconds(servers[-1])
    gevent.sleep(options.seconds / 2)
    kill_one_of_several(servers)
    gevent.sleep(options.seconds / 2)
    used = (processor_seconds(servers[-1]) - before) / options.seconds
    print("share of a core used by each worker of the last server, then Locust:", *(f"{u:.0%}" for u in used))
    users.counts["time is up"] = 1
    runner.quit()
    return environment


def sit_exam(servers: list[Site], options: argparse.Namespace) -> Environment:
    pupil, size = users.Pupil, options.pupils
    made = servers[0].manage("shell", "-v0", "-c", MAKE_EXAM.format(size))
    pupil.exam, pupil.questions, pupil.slips = json.loads(made)
    environment = environment_for(servers, {pupil: size})
    runner = environment.runner
    runner.start(size, spawn_rate=size)
    # Just as the class's answers to the middle question begin to come back.
    half = size * (pupil.questions // 2)
    wait_until(lambda: users.counts["acknowledged"] > half or runner.exceptions, pause=0.005)
    kill_one_of_several(servers)
    wait_until(lambda: users.counts["handed in"] == size or runner.exceptions)
    runner.quit()
    print(f"handed in: {users.counts['handed in']} of {size}")
    return environment


def kill_one_of_several(servers: list[Site]) -> None:
    if len(servers) > 1:
        users.killed.add(servers[0].url)
        servers[0].kill()


def processor_seconds(site: Site) -> numpy.ndarray:
    """Of gunicorn's workers and of Locust. The processes that read papers come and go, and are left out."""
    workers = psutil.Process(site.process.pid).children()
    return numpy.array([sum(process.cpu_times()[:2]) for process in (*workers, psutil.Process())])


def watch(servers: list[Site], peaks: Figures) -> None:
    while True:
        sample = {}
        with suppress(psutil.NoSuchProcess):
            memory = [process.memory_info().rss >> 20 for process in deployment.processes(servers)]
            sample |= {"peak memory, MB": sum(memory), "peak memory of one process, MB": max(memory)}
        if len(servers) > 1:
            sample["peak connections to PostgreSQL"] = servers[0].count(deployment.CONNECTIONS)
        peaks |= {name: max(value, peaks.get(name, 0)) for name, value in sample.items()}
        gevent.sleep(1)


def note_time(name: str, response_time: float, **kwargs: object) -> None:
    """Locust's own percentiles are rounded too far to compare with a view of two milliseconds."""
    times[name].append(response_time)
    if name in ("start", "question", "answer", "result"):
        times["all of a learner's"].append(response_time)
    if name == "answer" and users.killed:
        times["answer, after the kill"].append(response_time)


def time_figures() -> Figures:
    figures: Figures = {}
    for name, taken in sorted(times.items()):
        figures[f"{name}: count"] = len(taken)
        for label, rank in (("median", 50), ("p95", 95), ("slowest", 100)):
            figures[f"{name}: {label}, ms"] = numpy.percentile(taken, rank)
    for name in sorted(name for name in times if name.startswith("bare") and "answer" in times):
        for label in ("median", "p95"):
            ratio = figures[f"answer: {label}, ms"] / figures[f"{name}: {label}, ms"]
            figures[f"answer / {name}: {label}"] = ratio
    return figures


def measure(servers: list[Site], options: argparse.Namespace) -> Figures:
    for state in (times, users.counts, users.killed):
        state.clear()
    peaks: Figures = {}
    with deployment.serving(servers):
        watcher = gevent.spawn(watch, servers, peaks)
        for site in [] if options.cold else servers:
            site.wait_for(lambda health: health.get("model", "").startswith(options.model), 900)
        table, survivor = "classes_response" if options.scenario == "exam" else "practice_answer", servers[-1]
        before = survivor.count(table)
        environment = (sit_exam if options.scenario == "exam" else practise)(servers, options)
        watcher.kill()
        stored = survivor.count(table) - before
        print(f"model: {survivor.health()['model']}")
    for fault in (*environment.stats.errors.values(), *environment.runner.exceptions.values()):
        print(fault["traceback"] + fault["msg"] if isinstance(fault, dict) else fault.to_name())
    outcome = {
        "failed requests": environment.stats.total.num_failures + len(environment.runner.exceptions),
        "answers sent": users.counts["sent"],
        "answers acknowledged": users.counts["acknowledged"],
        "answers stored": stored,
    }
    print(*(f"{name}: {value}" for name, value in outcome.items()), sep="; ", flush=True)
    return time_figures() | peaks | outcome


def lost_nothing(run: Figures) -> bool:
    """A run without answers shows nothing."""
    return not run["failed requests"] and run["answers stored"] == run["answers acknowledged"] > 0


def report(runs: list[Figures]) -> None:
    print(f"{'':52}{'median':>9}{'lowest':>9}{'highest':>9}  of {len(runs)} runs")
    for name in dict.fromkeys(name for run in runs for name in run):
        spread = numpy.percentile([run[name] for run in runs if name in run], [50, 0, 100])
        print(f"{name:52}" + "".join(f"{value:9.1f}".replace(".0", "  ") for value in spread))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=["learners", "crowded", "exam"])
    parser.add_argument("--servers", type=int, default=1, choices=range(1, 9))
    parser.add_argument("--runs", type=int, default=1, help="each starts the servers anew on the same data")
    parser.add_argument("--seconds", type=int, default=60, help="how long to measure once everyone plays")
    # The length of one round, so that the learners are spread over its questions.
    parser.add_argument("--ramp", type=int, default=50, help="seconds over which the learners arrive")
    parser.add_argument("--learners", type=int, default=300)
    parser.add_argument("--pupils", type=int, default=60)
    parser.add_argument("--model", choices=["bert", "bilstm"], default="bert")
    parser.add_argument("--cold", action="store_true", help="measure from the moment that the site is ready")
    parser.add_argument("--data", type=Path, help="a scratch data folder to keep for the next run")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        deployment.sites(arguments.data or Path(scratch), arguments.servers, arguments.model) as all_sites,
    ):
        results = [measure(all_sites, arguments) for _ in range(arguments.runs)]
    report(results)
    sys.exit(not all(map(lost_nothing, results)))
