import contextlib
import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from quiz.papers.exporting import KeyedProblem, to_excel, to_json_lines, to_word
from quiz.papers.exporting.examples import EXAMPLES
from quiz.papers.importing import ImportRefused, read_file
from quiz.problems.forms import parse_shape
from quiz.problems.forms.plain import Plain
from quiz.problems.forms.recall import COMPLETE, MEANING, Recall
from recommender.problems import BLANK, Cloze, Coherence, Sentence

from . import papers
from .papers import IDIOMS, answers, contents, read

quick = settings(max_examples=40, phases=[Phase.generate])
WRITERS = {
    "word": lambda problems: to_word("练习", problems),
    "excel": lambda problems: to_excel("练习", problems),
    "json lines": to_json_lines,
}

# Prose that holds everything a parser might take for structure.
TRAPS = [
    "他说",
    "，",
    "。",
    "“好”",
    "答案：B",
    "维生素A．B．C",
    "2.5亿",
    " 1．",
    "（  ）",
    "【注】",
    "=1+1",
    "<b>&",
    "a b",
    "。\n又",
    "下列",
]
prose = st.lists(st.sampled_from(TRAPS), min_size=1, max_size=5).map("".join).map(str.strip)
# In a plain or a recall question, two spaces come back as one ideographic space.
spaced = prose.map(lambda text: text.replace("  ", "　"))
idiom = st.sampled_from([*sorted(IDIOMS), "制约", "不在词典"])


@st.composite
def keyed_problems(draw):
    kind, blanks = draw(st.sampled_from(["cloze", "coherence", "plain", "recall"])), draw(st.integers(1, 4))
    text = BLANK.join(draw(prose) for _ in range(blanks + 1))
    if kind == "plain":
        options = tuple(draw(st.lists(spaced | idiom, min_size=2, max_size=5)))
        problem = Plain(draw(spaced), options, draw(st.just("") | spaced))
    elif kind == "recall":
        problem = Recall(text.replace("  ", "　"), task=draw(st.sampled_from([COMPLETE, MEANING])))
    elif kind == "cloze":
        options = draw(st.just([]) | st.lists(st.tuples(*[idiom] * blanks), min_size=2, max_size=7))
        problem = Cloze(text, tuple(options))
    else:
        tested = draw(st.lists(idiom, min_size=2, max_size=6))
        sentences = tuple(Sentence(draw(prose) + word + draw(prose), word) for word in tested)
        option = st.lists(st.integers(0, len(tested) - 1), min_size=1, unique=True).map(tuple)
        options = draw(st.just([]) | st.lists(option, min_size=2, max_size=4))
        problem = Coherence(sentences, draw(st.sampled_from(["correct", "wrong"])), tuple(options))
    if problem.choice_count:
        key = st.integers(0, problem.choice_count - 1)
    else:
        word = st.sampled_from(["兔", "牛", "一见"]) if problem.to_json().get("task") == COMPLETE else idiom
        key = st.lists(st.lists(word, min_size=1, max_size=3, unique=True), min_size=blanks, max_size=blanks)
    answer = draw(st.none() | key)
    return KeyedProblem(problem, answer, draw(st.just("") | prose))


def read_back(data):
    reading = read_file(data, IDIOMS)
    assert reading.skipped == []
    return [KeyedProblem(parse_shape(d.content), d.answer, d.explanation) for d in reading.drafts]


@pytest.mark.parametrize("writer", WRITERS)
@quick
@given(st.lists(keyed_problems(), min_size=1, max_size=4))
def test_an_exported_set_imports_back_unchanged(writer, problems):
    assert read_back(WRITERS[writer](problems)) == problems


@pytest.mark.parametrize("writer", WRITERS)
def test_the_templates_import_without_a_doubt(writer):
    data = WRITERS[writer](EXAMPLES)
    assert read_back(data) == EXAMPLES
    assert [draft.doubts for draft in read_file(data, IDIOMS).drafts] == [[]] * len(EXAMPLES)


PAPER = (
    f"1．{papers.JUDGE}\n{papers.SENTENCE_LINES}\n2．{papers.FILL}\n{papers.DOUBLE_TEXT}\n{papers.PAIR_LINES}\n"
    f"3．{papers.TEXT}\n{papers.OPTION_LINE}\n参考答案\n1．A 2．B 3．A"
)


@quick
@given(st.integers(16, 45), st.sampled_from(["\n", "\r\n", "\r", "  \n", "\n\n", "\n　　"]))
def test_a_paper_reads_the_same_wherever_its_lines_are_broken(width, newline):
    lines = []
    for line in PAPER.split("\n"):
        step = len(line) if "  " in line[:-4] or "_" in line else width
        lines += [line[start : start + step] for start in range(0, len(line), step)]
    reading = read(newline.join(lines))
    assert (contents(reading), answers(reading)) == (
        [papers.COHERENCE, papers.DOUBLE, papers.CLOZE],
        [0, 1, 0],
    )


FRAGMENTS = [
    *PAPER.split("\n"),
    *TRAPS,
    *'\n\n\n\t ①②③ABCD．_（）,"{',
    "【答案】",
    "【解析】",
    "（1）",
    "一、",
    "1-3",
    "成语",
    "题干,A,B,答案\n",
]


@settings(quick, max_examples=400)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_gives_whole_problems_or_says_what_is_wrong(text):
    with contextlib.suppress(ImportRefused):
        reading = read(text)
        json.dumps(reading.to_json(), ensure_ascii=False).encode()
        for draft in reading.drafts:
            assert draft.answer is None or draft.form.key_fits(draft.answer)
            if not any(doubt.blocking for doubt in draft.doubts):
                assert parse_shape(draft.content).to_json() == draft.content


@pytest.mark.parametrize("writer", ["word", "excel"])
def test_a_damaged_file_is_read_or_refused_but_never_crashes(writer):
    data = WRITERS[writer](EXAMPLES)
    refused = 0
    for position in range(0, len(data), len(data) // 40):
        try:
            read_file(data[:position] + b"\xff\x00\xff" + data[position + 3 :], IDIOMS)
        except ImportRefused:
            refused += 1
    assert refused > 10
