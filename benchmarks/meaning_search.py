"""How often a description finds a fitting idiom among the first ten, and how long that takes.

python -m benchmarks.meaning_search [MODEL ...]

descriptions.tsv is model-written: a Chinese and an English description, and the idioms that count as fitting.
The ranking was tuned on its odd lines only.
"""

import os
import sys
import time
from pathlib import Path

import django


def report(name: str, column: int) -> None:
    from quiz.idioms.search import in_order, search
    from quiz.system.descriptions import idioms_described

    rows = [
        line.split("\t")
        for line in Path(__file__).with_name("descriptions.tsv").read_text("utf-8").splitlines()
    ]
    hits, seconds = [], []
    for row in rows:
        start = time.perf_counter()
        matches = search(row[column], lambda text, count: idioms_described(None, text, count))
        found = list(dict.fromkeys(matches.by_spelling + matches.meanings))[:10]
        seconds.append(time.perf_counter() - start)
        hits.append(any(idiom.text in row[2].split() for idiom in in_order(found)))
    tuned, others = hits[::2], hits[1::2]
    print(
        f"{name}: odd lines {sum(tuned)} of {len(tuned)}, even lines {sum(others)} of {len(others)}", end="; "
    )
    print(f"slowest {1000 * max(seconds):.0f} ms")
    print(
        "  missed on odd lines:",
        " | ".join(row[column] for row, hit in zip(rows[::2], tuned, strict=True) if not hit),
    )


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chengyu_site.settings")
    django.setup()
    from quiz.idioms.setup import need_dictionary
    from quiz.system.client import system

    need_dictionary()
    report("English", 1)
    report("Chinese, no model", 0)
    for model in sys.argv[1:]:
        system.switch_to(model)
        report(f"Chinese, {model}", 0)
