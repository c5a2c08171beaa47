"""Known problems in random layouts come back right, or with a doubt."""

import re

import pytest

from quiz.papers.importing import read_file

from .layouts import IDIOMS, Worksheet


def reading_of(worksheet, medium):
    return read_file(worksheet.as_word() if medium == "word" else worksheet.as_text().encode(), IDIOMS)


def verdicts(worksheet, reading):
    """For each idiom problem: right, doubted, listed as skipped, or silently wrong or lost."""
    expected = [(known.content, known.answer) for known in worksheet.problems if known.content]
    for draft in reading.drafts:
        if not draft.doubts and (draft.content, draft.answer) in expected:
            expected.remove((draft.content, draft.answer))
            yield "right"
        elif not draft.doubts:
            yield "wrong"
    shown = "".join(part.source for part in [*reading.skipped, *(d for d in reading.drafts if d.doubts)])
    for content, _answer in expected:
        text = content.get("text") or content.get("question") or content["sentences"][0]["text"]
        yield "doubted" if characters(text) in characters(shown) else "lost"


def characters(text):
    return re.sub("[^\u4e00-\u9fff]", "", text)


@pytest.mark.parametrize(("medium", "seeds"), [("text", range(150)), ("word", range(150, 180))])
def test_a_problem_comes_back_right_or_doubted_and_nearly_always_right(medium, seeds):
    found = []
    for seed in seeds:
        worksheet = Worksheet(seed)
        own = list(verdicts(worksheet, reading_of(worksheet, medium)))
        assert set(own) <= {"right", "doubted"}, "\n".join([f"seed {seed}", *worksheet.lines])
        found += own
    assert found.count("right") >= 0.95 * len(found)


def test_a_list_with_a_key_too_many_or_too_few_gives_no_wrong_key_in_silence():
    for seed in range(100):
        worksheet = Worksheet(seed, damaged=True)
        found = set(verdicts(worksheet, reading_of(worksheet, "text")))
        assert found <= {"right", "doubted"}, "\n".join([f"seed {seed}", *worksheet.lines])
