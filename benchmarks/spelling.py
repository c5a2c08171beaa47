"""How many idioms with a homophone swapped in are mended, and how many clean passages raise a false alarm.

python -m benchmarks.spelling FILE...

The files hold keyed clozes in the format of `manage.py predict`. Their keys are written into the blanks.
"""

import json
import os
import random
import sys
from collections import defaultdict
from pathlib import Path

import django
from pypinyin import lazy_pinyin

from recommender.problems import BLANK

# The first level of GB 2312: the 3,755 commonest characters.
COMMON = bytes(byte for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF) for byte in (row, cell))[
    :7510
].decode("gb2312")


def measure(problems: list[dict]) -> None:
    from quiz.writing.spelling import find_spellings

    homophones = defaultdict(list)
    for character in COMMON:
        homophones[lazy_pinyin(character)[0]].append(character)
    chance, alarms, mended = random.Random(0), [], []
    for problem in problems:
        keys = problem["options"][problem["answer"]]
        keys, text = [keys] if isinstance(keys, str) else keys, problem["text"]
        for key in keys:
            text = text.replace(BLANK, key, 1)
        alarms.append([text[s.place.start : s.place.end] for s in find_spellings(text) if s.is_misspelt])
        for key in (key for key in keys if len(key) == 4):
            index = chance.randrange(4)
            if others := [c for c in homophones[lazy_pinyin(key)[index]] if c != key[index]]:
                swapped = text.replace(key, key[:index] + chance.choice(others) + key[index + 1 :])
                mended.append(
                    (key, any(s.is_misspelt and s.idioms[0] == key for s in find_spellings(swapped)))
                )
    print(f"mended: {sum(hit for _, hit in mended)} of {len(mended)}")
    print("  missed:", *[key for key, hit in mended if not hit][:60])
    print(f"passages with an alarm: {sum(map(bool, alarms))} of {len(alarms)}")
    print("  raised by:", *sorted({word for words in alarms for word in words}))


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chengyu_site.settings")
    django.setup()
    from quiz.idioms.setup import need_dictionary

    need_dictionary()
    measure(
        [json.loads(line) for name in sys.argv[1:] for line in Path(name).read_text("utf-8").splitlines()]
    )
