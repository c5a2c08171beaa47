import json
import shutil
from collections import Counter
from statistics import mean

import pytest
from django.core.management import CommandError, call_command

from quiz.idioms.content import read_idiom_content
from quiz.idioms.content_files import ContentError
from quiz.idioms.packaged import raw_entries
from quiz.problems.content import read_problem_content
from quiz.problems.content_checks import faults

CLOZE = """
[[cloze]]
id = "extra-1"
text = "这是一个新的句子，____。"
answer = "画蛇添足"
confusable = ["画龙点睛", "锦上添花", "画饼充饥"]
random = ["一心一意", "人山人海", "风和日丽"]
also = []
"""


@pytest.fixture
def add_cloze(settings, tmp_path):
    settings.CONTENT_DIR = shutil.copytree(settings.CONTENT_DIR, tmp_path / "fixtures")
    return (settings.CONTENT_DIR / "cloze" / "extra.toml").write_text


def test_the_bundled_content_is_sound_and_complete(capsys):
    call_command("check_content")
    counts = json.loads(capsys.readouterr().out)
    least = {
        "idioms": 30_895,
        "core": 1000,
        "cloze": 2000,
        "misused": 300,
        "stories": 300,
        "passages": 100,
    }
    assert {name: min(counts[name], least[name]) for name in least} == least


def test_we_add_three_hundred_idioms_that_the_package_lacks():
    assert len(read_idiom_content().entries.keys() - {entry["word"] for entry in raw_entries()}) >= 300


def test_every_core_idiom_has_two_sentences_and_a_near_synonym():
    core = {text: entry for text, entry in read_idiom_content().entries.items() if entry.level}
    assert Counter(cloze.answer for cloze in read_problem_content().clozes.values()) == dict.fromkeys(core, 2)
    assert all(entry.synonyms for entry in core.values())


def test_length_does_not_tell_right_sentences_from_wrong():
    misuses = read_idiom_content().misuses.values()
    assert abs(mean(len(misuse.right) - len(misuse.wrong) for misuse in misuses)) < 1


@pytest.mark.parametrize("kind", ["cloze", "passage", "coherence", "combination"])
def test_no_position_is_favoured_for_the_key(bundled_records, kind):
    positions = Counter(record["key"] for record in bundled_records[2].values() if record["kind"] == kind)
    expected = positions.total() / 4
    chi_square = sum((positions[position] - expected) ** 2 / expected for position in range(4))
    assert chi_square < 7.81  # The 5% point for three degrees of freedom.


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLOZE.replace("新的句子", "画蛇添足"), "the answer appears in its own sentence"),
        (CLOZE + CLOZE.replace("extra-1", "extra-2"), "the sentence is a duplicate"),
        (CLOZE.replace("画龙点睛", "画蛇添足"), "an option is a duplicate"),
        (CLOZE.replace("also = []", 'also = ["锦上添花"]'), "a distractor is also an accepted answer"),
        (CLOZE.replace("画龙点睛", "不是成语"), "not in the dictionary"),
    ],
)
def test_a_faulty_problem_is_found(add_cloze, bundled_records, text, cause):
    add_cloze(text)
    [fault] = faults(read_idiom_content(), read_problem_content(), bundled_records[0])
    assert cause in fault


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLOZE.replace('answer = "画蛇添足"', ""), "extra.toml: extra-1: answer Field required"),
        (CLOZE * 2, "extra-1 is a duplicate"),
        (CLOZE.replace('id = "extra-1"', ""), "cloze number 1 has no id"),
        (CLOZE + "text =", "extra.toml: "),
    ],
)
def test_a_malformed_file_is_named(add_cloze, text, cause):
    add_cloze(text)
    with pytest.raises(ContentError, match=cause):
        read_problem_content()


def test_the_command_fails_on_a_sentence_without_a_blank(add_cloze):
    add_cloze(CLOZE.replace("____", ""))
    with pytest.raises(CommandError, match=r"extra-1: .* blanks"):
        call_command("check_content")
