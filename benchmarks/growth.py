"""Times every kind of page with 100,000 stored answers and with a million, and with classes of two sizes.

python -m benchmarks.growth [--data FOLDER]

The same made-up learner, with 1,000 answers, asks both databases in turn, so that noise falls on both alike.
"""

import argparse
import os
import random
import shutil
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import django

SIZES = (100_000, 1_000_000)
ROUNDS_EACH = 100
REPEATS = 15

Page = Callable[[], Any]


def copy_learner(path: Path, learner: int, copies: int) -> None:
    """Fill the database with other learners who have the same history."""
    step = 1_000_000
    offsets = {
        "accounts_user": ("id", ["id"]),
        "practice_round": ("learner_id", ["id", "learner_id"]),
        "practice_step": (
            "(SELECT learner_id FROM practice_round r WHERE r.id = round_id)",
            ["id", "round_id"],
        ),
        "practice_answer": ("learner_id", ["id", "step_id", "learner_id"]),
        "practice_memory": ("learner_id", ["id", "learner_id"]),
    }
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA cache_size = -200000")
        database.execute("CREATE TEMP TABLE copies (n)")
        database.executemany("INSERT INTO copies VALUES (?)", [(n + 1,) for n in range(copies)])
        for table, (owner, shifted) in offsets.items():
            names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            values = {name: f'"{name}"' for name in names} | {
                name: f"{name} + n * {step}" for name in shifted
            }
            if "username" in values:
                values["username"] = "username || n"
            database.execute(f"CREATE TEMP TABLE own AS SELECT * FROM {table} WHERE {owner} = {learner}")
            columns = ", ".join(values.values())
            database.execute(f"INSERT INTO {table} SELECT {columns} FROM copies CROSS JOIN own")
            database.execute("DROP TABLE own")
        # Other learners have met every question, so each has its sums.
        database.execute(
            "INSERT OR IGNORE INTO practice_tally (question_id, mode, answers, correct, system_correct) "
            "SELECT digest, 'random', 100, 60, 80 FROM problems_question"
        )


def learner_pages() -> tuple[int, dict[str, Page]]:
    from django.test import Client

    from quiz.accounts.models import User
    from quiz.practice.tests.playing import answer, play, start, steps
    from quiz.system.predictions import predictions_for

    learner = User.objects.create_superuser("learner")
    client = Client(SERVER_NAME="localhost")
    client.force_login(learner)
    modes = ["random", "confusable", "coherence", "typed"]
    for number in range(ROUNDS_EACH - 1):
        finished = play(client, modes[number % len(modes)], right=random.randrange(5, 10))
    done, *_, waiting = steps(start(client))
    for step in steps(done.round)[:-1]:
        answer(client, step)
    predictions_for([waiting.question])
    paths = {
        "question": waiting.get_absolute_url(),
        "feedback": done.get_absolute_url(),
        "result": finished.get_absolute_url(),
        **{path: path for path in ["/", "/scoreboard/", "/progress/", "/notebook/", "/account/download/"]},
        **{path: path for path in ["/idioms/?q=hua", f"/idioms/{done.problem.idiom}/", "/admin/"]},
    }
    pages: dict[str, Page] = {name: lambda path=path: client.get(path) for name, path in paths.items()}
    pages["start a round"] = lambda: client.post("/rounds/", {"mode": "random"})
    pages["answer"] = lambda: answer(client, waiting)
    return learner.pk, pages


def class_pages(size: int) -> dict[str, Page]:
    from django.test import Client
    from django.utils import timezone

    from benchmarks.school import class_with_exam
    from quiz.classes.assigning import release_results
    from quiz.classes.attempts import save_response, start_attempt
    from quiz.classes.system_answers import let_system_answer

    exam, _ = class_with_exam(size)
    for member in exam.classroom.members.all():
        attempt = start_attempt(exam, member.pupil, timezone.now())
        for item in exam.items.all():
            save_response(attempt, item, random.randrange(4), timezone.now())
    while exam.items.filter(prediction=None).exists():
        let_system_answer(exam)
    release_results(exam, timezone.now())
    client = Client(SERVER_NAME="localhost")
    client.force_login(exam.classroom.teacher)
    paths = {
        "class": exam.classroom.get_absolute_url(),
        "gradebook": f"{exam.classroom.get_absolute_url()}gradebook/",
        "report": f"{exam.get_absolute_url()}report/",
        "report.xlsx": f"{exam.get_absolute_url()}report.xlsx",
        "one question's report": exam.items.first().get_absolute_url(),
        "pupil": member.get_absolute_url(),
    }
    return {name: lambda path=path: client.get(path) for name, path in paths.items()}


def run(page: Page) -> tuple[float, int]:
    """Milliseconds and queries. Whatever the page writes is undone."""
    from django.db import connection, transaction
    from django.test.utils import CaptureQueriesContext

    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        start = time.perf_counter()
        assert page().status_code < 400
        seconds = time.perf_counter() - start
        transaction.set_rollback(True)
    return 1000 * seconds, len(queries)


def measure(folder: Path) -> None:
    from django.core.management import call_command
    from django.db import connection

    from chengyu_site.database import sqlite

    call_command("prepare")
    learner, pages = learner_pages()
    small, large = class_pages(6), class_pages(60)
    print(f"{'queries with':26}{'6 pupils':>10}{'60 pupils':>10}")
    for name in large:
        print(f"{name:26}{run(small[name])[1]:10}{run(large[name])[1]:10}")
    pages |= large

    files = [folder / f"{size}.sqlite3" for size in SIZES]
    for size, path in zip(SIZES, files, strict=True):
        sqlite.dump(path)
        copy_learner(path, learner, size // (10 * ROUNDS_EACH))
    times: dict[tuple[str, Path], list[float]] = {(name, path): [] for name in pages for path in files}
    for _ in range(REPEATS):
        for path in files:
            connection.close()
            connection.settings_dict["NAME"] = str(path)
            run(pages["/"])
            for name, page in pages.items():
                times[name, path].append(run(page)[0])
    print(f"\n{'median ms with':26}{SIZES[0]:10,}{SIZES[1]:10,}{'ratio':>7}")
    for name in pages:
        few, many = (statistics.median(times[name, path]) for path in files)
        print(f"{name:26}{few:10.1f}{many:10.1f}{many / few:7.2f}")
    print(f"database: {files[-1].stat().st_size / 2**20:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="start from a copy of a folder that benchmarks.load kept")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.data:
            shutil.copytree(arguments.data, scratch, dirs_exist_ok=True)
        os.environ.update(
            DJANGO_SETTINGS_MODULE="chengyu_site.settings", CHENGYU_DATA_DIR=scratch, DATABASE_URL=""
        )
        django.setup()
        measure(Path(scratch))
