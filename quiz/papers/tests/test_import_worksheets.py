"""Whole worksheets, model-written in the styles of schools, question banks and mock exams."""

import tomllib
from pathlib import Path

import pytest

from quiz.papers.importing import read_text
from quiz.papers.importing.keys import key_text
from quiz.papers.importing.named_form import form_name
from recommender.lexicon import raw_entries

WORKSHEETS = tomllib.loads(Path(__file__).with_name("worksheets.toml").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def idioms():
    return {entry["word"] for entry in raw_entries()}


def summary(draft):
    content = draft.content
    asked = (
        content.get("text") or content.get("question") or " ".join(s["idiom"] for s in content["sentences"])
    )
    doubts = [doubt.cause for doubt in draft.doubts]
    return " | ".join(
        [form_name(content), asked.replace("\n", "¶"), key_text(draft.answer) or "no key", *doubts]
    )


@pytest.mark.parametrize("name", WORKSHEETS)
def test_a_worksheet_gives_its_problems_keys_and_doubts(name, idioms):
    reading = read_text(WORKSHEETS[name]["text"], idioms)
    assert list(map(summary, reading.drafts)) == WORKSHEETS[name]["problems"]
