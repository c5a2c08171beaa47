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


def test_dots_on_a_line_of_their_own_are_not_part_of_a_sentence(idioms):
    text = "1.下列加点成语使用有误的一项是\nA.这话让我茅塞顿开。\n· · · ·\nB.他的成绩罄竹难书。\n．．．．"
    reading = read_text(text, idioms)
    sentences = [sentence["text"] for sentence in reading.drafts[0].content["sentences"]]
    assert (sentences, reading.skipped) == (["这话让我茅塞顿开。", "他的成绩罄竹难书。"], [])


def test_a_question_that_quotes_the_passage_keeps_it(idioms):
    passage = "他毅然回国，为科研事业鞠躬尽瘁。"
    text = f"{passage}\n4.“鞠躬尽瘁”中“瘁”的意思是（ ）\nA.劳累 B.精华 C.破碎 D.聚集"
    assert read_text(text, idioms).drafts[0].content["passage"] == passage


def test_the_meaning_that_cannot_be_marked_becomes_the_explanation(idioms):
    [draft] = read_text("1.补充成语并解释。\n走马观（ ）：______\n答案：花 粗略地看", idioms).drafts
    assert (draft.answer, draft.explanation) == ([["花"]], "花 粗略地看")
