import pytest
from hypothesis import given
from hypothesis import strategies as st

from quiz.idioms.models import Idiom, Variant
from quiz.problems.keys import is_correct
from quiz.problems.segments import segments

KEY = [["拔苗助长", "操之过急", "见微知著", "一心一意"]]


@pytest.fixture(autouse=True)
def variant(db):
    Variant.objects.create(text="揠苗助长", idiom=Idiom.objects.create(text="拔苗助长"))


@pytest.mark.parametrize(
    "typed",
    [
        "拔苗助长",
        "拔苗助長",
        " 拔苗　助长。",
        "揠苗助長",
        "操之過急",
        "見微知著",
        "⼀⼼⼀意",
        "拔苗\u200b助长",
    ],
)
def test_a_typed_idiom_is_accepted_however_it_is_spelt(typed):
    assert is_correct(KEY, [typed])


@pytest.mark.parametrize("typed", ["", "拨苗助长", "拔苗助", "拔苗助长操之过急"])
def test_anything_else_is_wrong(typed):
    assert not is_correct(KEY, [typed])


def test_a_variant_in_the_key_accepts_the_usual_spelling():
    assert is_correct([["揠苗助长"]], ["拔苗助长"])


def test_every_blank_must_be_right():
    assert not is_correct(KEY * 2, ["拔苗助长", "错"])
    assert not is_correct(KEY * 2, ["拔苗助长"])
    assert not is_correct(0, None)


@given(st.lists(st.sampled_from(["他", "<b>", "____", "一心一意", "，", "𠮷"])).map("".join), st.data())
def test_segments_hold_the_whole_text(text, data):
    weights = data.draw(st.lists(st.floats(0, 1), min_size=len(text), max_size=len(text)))
    pieces = segments(text, [(i, i + 1, w) for i, w in enumerate(weights)], "一心一意", ["____"] * len(text))
    assert "".join(piece.text for piece in pieces) == text
    assert all(0 <= piece.heat <= 5 for piece in pieces)
