import pytest

from quiz.idioms.models import Idiom
from quiz.practice.meanings import meaning_question

RIVALS = [Idiom(text=text) for text in ("白手起家", "防患未然", "琳琅满目")]


@pytest.mark.parametrize(
    ("text", "definition", "asked"),
    [
        ("黄粱美梦", "黄粱：小米。比喻虚幻的梦想。", "比喻虚幻的梦想。"),
        ("度德量力", "度：估量；德：德行。衡量自己。", "衡量自己。"),
        ("油干灯尽", "比喻很快就要死亡。同“油干灯草尽”。", "比喻很快就要死亡。"),
        ("有教无类", "孔子说：人人都可以受教育。", "孔子说：人人都可以受教育。"),
        ("度长絜短", "见“度长絜大”。", "见“度长絜大”。"),
    ],
)
def test_a_question_on_the_meaning_leaves_out_the_notes_that_quote_the_idiom(text, definition, asked):
    idiom = Idiom(text=text, definition=definition)
    assert meaning_question(idiom, [idiom, *RIVALS]).content["question"] == f"哪个成语的意思是：{asked}"
