"""None of these tests may touch the database: pytest-django would fail them."""

import json
import re

import pytest
from django.core.management import CommandError, call_command

from recommender.tests.shipped import shipped
from recommender.tests.test_datafiles import CHID
from recommender.tests.test_models import HUNGRY, OPTIONS, RIGHT, WRONG

CLOZE = {"text": HUNGRY, "options": OPTIONS}
COHERENCE = {"sentences": [vars(WRONG), vars(RIGHT)], "ask": "correct"}


@pytest.fixture
def loaded(monkeypatch):
    """The commands get the models that other tests have loaded already."""
    for command in ("predict", "evaluate"):
        monkeypatch.setattr(
            f"recommender.management.commands.{command}.load", lambda name, weights: shipped(name)
        )


def results(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_predict_writes_a_line_for_each_shape(lines_file, capsys, loaded):
    call_command("predict", lines_file(CLOZE, COHERENCE, {"text": HUNGRY}, CHID))
    cloze, coherence, written, chid = results(capsys)
    assert (cloze["answer"], len(cloze["probabilities"])) == (1, 4)
    assert "饭碗" in [HUNGRY[start:end] for start, end, _ in cloze["highlights"]]
    assert (coherence["answer"], len(coherence["fits"])) == (1, 2)
    assert [set(suggestion) for suggestion in written["top"][0]] == [{"idiom", "probability"}] * 10
    assert [blank["answer"] for blank in chid["blanks"]] == [0, 1]


def test_predict_puts_an_error_in_a_bad_lines_place_and_fails_at_the_end(lines_file, capsys):
    path = lines_file("{oops", CLOZE | {"answer": 0}, {"text": "没有空"}, CLOZE | {"answer": 3})
    with pytest.raises(CommandError, match="2 of the lines"):
        call_command("predict", path, model="bilstm")
    broken, first, blankless, second = results(capsys)
    assert "line 1" in broken["error"]
    assert "blanks" in blankless["error"]
    assert first["answer"] == second["answer"] == 1


def test_predict_names_a_missing_file(tmp_path):
    with pytest.raises(CommandError, match=r"absent\.jsonl cannot be read"):
        call_command("predict", tmp_path / "absent.jsonl")


def test_predict_with_bert_fails_clearly_without_its_encoder(lines_file, tmp_path, monkeypatch):
    monkeypatch.setenv("CHENGYU_ENCODER", str(tmp_path / "absent"))
    with pytest.raises(CommandError, match="CHENGYU_ENCODER"):
        call_command("predict", lines_file(CLOZE), model="bert")


def test_the_commands_abstain_on_plain_and_recall_questions(lines_file, capsys, loaded):
    plain = {"question": "哪个成语出自寓言？", "options": ["守株待兔", "一心一意"], "answer": 0}
    recall = {"text": "守株待____", "task": "complete", "answer": [["兔"]]}
    path = lines_file(plain, CLOZE | {"answer": 1}, recall)
    call_command("predict", path, model="bilstm")
    first, cloze, last = results(capsys)
    assert (first["answer"], cloze["answer"], last["answer"]) == (None, 1, None)
    assert "plain" in first["abstained"] and "recall" in last["abstained"]
    call_command("evaluate", path, model="bilstm", quick=True)
    report = re.sub(" +", " ", capsys.readouterr().out)
    assert "abstained 2" in report and "(1 of 1;" in report


def test_evaluate_sets_accuracy_beside_chance_and_people(lines_file, capsys, loaded):
    path = lines_file(CLOZE | {"answer": 1, "human": 0.9}, CLOZE | {"answer": 0, "human": 0.7})
    call_command("evaluate", path, model="bilstm")
    report = re.sub(" +", " ", capsys.readouterr().out)
    assert "accuracy 50.0% (1 of 2; 95% interval 9.5% to 90.5%)" in report
    assert "chance 25.0%\n human 80.0%\n calibration error" in report
    assert "faithfulness" in report
    assert "top 10 50.0%" in report


def test_evaluate_refuses_an_empty_file(lines_file):
    with pytest.raises(CommandError, match="holds no problems"):
        call_command("evaluate", lines_file())
