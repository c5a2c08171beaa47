"""Times an import from the upload to the preview page, in each format, on the bank's own problems.

python benchmarks/import_speed.py [--count N]
"""

import argparse
import os
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import django

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

ROUNDS = 5


def files(count: int) -> dict[str, bytes]:
    from quiz.papers.exporting import KeyedProblem, to_excel, to_json_lines, to_word
    from quiz.problems.models import Problem

    bank = list(Problem.objects.bank().order_by("slug"))
    chosen = [bank[index * len(bank) // count] for index in range(count)]
    problems = [KeyedProblem(problem.shape, problem.key, problem.explanation) for problem in chosen]
    lines = []
    for number, keyed in enumerate(problems, 1):
        lines += [f"{number}．{keyed.stem}", *(piece.label + piece.text for piece in keyed.body)]
        lines += [f"{piece.label}．{piece.text}" for piece in keyed.options]
        lines += [f"【答案】{keyed.key}", f"【解析】{keyed.explanation}"]
    return {
        "docx": to_word("练习", problems),
        "xlsx": to_excel("练习", problems),
        "txt": "\n".join(lines).encode(),
        "jsonl": to_json_lines(problems),
    }


def measure(count: int) -> None:
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.core.management import call_command
    from django.test import Client

    from quiz.accounts.models import User
    from quiz.problems.models import Preview
    from quiz.system.client import system

    call_command("prepare")
    system.version()  # a server loads the model before its first request
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_user("teacher"))
    print("format  found  median s  slowest s")
    for extension, data in files(count).items():
        seconds = []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            client.post(
                "/sets/import/", {"file": SimpleUploadedFile(f"paper.{extension}", data)}, follow=True
            )
            seconds.append(time.perf_counter() - start)
            found = Preview.objects.get().items.count()
            Preview.objects.all().delete()
        print(f"{extension:6}  {found:5}  {statistics.median(seconds):8.2f}  {max(seconds):9.2f}")
    print(f"peak memory with the model: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200, help="problems in each file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="chengyu_site.settings", CHENGYU_DATA_DIR=folder, DATABASE_URL=""
        )
        django.setup()
        measure(arguments.count)
