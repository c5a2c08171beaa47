import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.datafiles import (
    DataError,
    Keyed,
    Use,
    parse_keyed,
    parse_problems,
    read_definitions,
    read_notes,
    read_problems,
    read_uses,
)
from recommender.problems import Cloze, ProblemError

CHID = {
    "content": "他#idiom#地吃完，把碗洗得#idiom#。",
    "candidates": [["狼吞虎咽", "风和日丽"], ["垂头丧气", "一尘不染"]],
    "groundTruth": ["狼吞虎咽", "一尘不染"],
}


def test_the_papers_files_are_read(lines_file):
    path = lines_file("狼吞虎咽,他饿了,～地吃。", name="paper.txt", encoding="utf-8-sig")
    assert read_uses(path) == [Use("他饿了,", "狼吞虎咽", "地吃。", "paper")]
    assert read_problems(path) == [Keyed(Cloze("他饿了,____地吃。"), ("狼吞虎咽",))]
    assert read_definitions(lines_file("狼吞虎咽,吃得急,吃得猛。")) == {"狼吞虎咽": "吃得急,吃得猛。"}


def test_a_chid_passage_is_one_problem_for_each_blank_with_the_other_keys_unseen(lines_file):
    first, second = read_problems(lines_file(CHID))
    assert (first.problem.text, first.answer) == ("他____地吃完，把碗洗得……。", 0)
    assert (second.problem.text, second.answer) == ("他……地吃完，把碗洗得____。", 1)


def test_a_chid_passage_trains_on_each_blank_with_the_others_filled(lines_file):
    uses = read_uses(lines_file(CHID))
    assert [use.idiom for use in uses] == CHID["groundTruth"]
    assert {use.text for use in uses} == {"他狼吞虎咽地吃完，把碗洗得一尘不染。"}


def test_fewclues_form_of_chid_is_read(lines_file):
    line = {"content": "他#idiom#地吃。", "candidates": ["风和日丽", "狼吞虎咽"], "answer": 1}
    assert read_problems(lines_file(line)) == [
        Keyed(Cloze("他____地吃。", (("风和日丽",), ("狼吞虎咽",))), 1)
    ]


def test_a_compressed_file_is_read_and_a_cut_one_is_named(tmp_path):
    path = tmp_path / "train.jsonl.gz"
    packed = gzip.compress('{"idiom": "狼吞虎咽", "text": "他____。", "source": "news"}\r\n\r\n'.encode())
    path.write_bytes(packed)
    assert read_uses(path) == [Use("他", "狼吞虎咽", "。", "news")]
    path.write_bytes(packed[:-12])
    with pytest.raises(DataError, match=r"train\.jsonl\.gz cannot be read"):
        read_uses(path)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_file_in_another_encoding_is_refused_rather_than_misread(lines_file, encoding):
    line = {"text": "他饿了____。", "options": ["狼吞虎咽", "风和日丽"], "answer": 0}
    with pytest.raises(DataError, match=r"line 1: .*UTF-8"):
        read_problems(lines_file(line, encoding=encoding))


@pytest.mark.parametrize("answer", [None, 2, -1, True, "0"])
def test_a_bad_key_is_named_with_its_line(lines_file, answer):
    good = {"text": "____", "options": ["甲", "乙"], "answer": 0}
    with pytest.raises(DataError, match='line 2: "answer" must be an index from 0 to 1'):
        read_problems(lines_file(good, good | {"answer": answer}))


@pytest.mark.parametrize(
    ("ask", "correct"), [("correct", [True, False, True]), ("wrong", [False, True, False])]
)
def test_the_key_of_a_coherence_problem_labels_every_sentence(lines_file, ask, correct):
    sentences = [{"text": f"他{idiom}。", "idiom": idiom} for idiom in ("甲", "乙", "丙")]
    line = {"sentences": sentences, "ask": ask, "options": [[0, 1], [0, 2]], "answer": 1}
    assert [use.correct for use in read_uses(lines_file(line))] == correct


@pytest.mark.parametrize(
    "fault", [{"idiom": None}, {"mistaken_for": "乙"}, {"means": [1]}, {"connotation": "好"}]
)
def test_a_bad_note_is_named_with_its_line(lines_file, fault):
    good = {"idiom": "甲", "mistaken_for": ["乙"], "connotation": "贬义"}
    with pytest.raises(DataError, match="line 2"):
        read_notes(lines_file(good, good | fault))


def test_deep_nesting_is_a_bad_line():
    with pytest.raises(ProblemError):
        parse_problems("[" * 100_000)


FIELDS = "text options sentences ask answer idiom idioms content candidates groundTruth human"
LEAVES = st.sampled_from([None, True, 0, 1, 0.5, "", "甲", "甲____", "____乙____", "#idiom#", "wrong"])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3), max_leaves=6)
RECORDS = st.dictionaries(st.sampled_from(FIELDS.split()), VALUES).map(json.dumps)


@settings(max_examples=400)
@given(RECORDS | st.text(min_size=1))
def test_any_line_is_a_problem_with_a_valid_key_or_a_named_error(line):
    with suppress(ProblemError):
        assert parse_problems(line)
        for problem, answer, _ in parse_keyed(line):
            assert answer in range(problem.choice_count) or len(answer) == problem.blanks
