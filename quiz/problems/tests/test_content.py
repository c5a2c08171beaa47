import json
import shutil
import tomllib
from collections import Counter
from itertools import cycle
from statistics import mean

import pytest
from django.core.management import CommandError, call_command

from quiz.idioms.content import IdiomContent, read_idiom_content
from quiz.idioms.content_files import Bilingual, ContentError
from quiz.problems.content import ClozeItem, ProblemContent, read_problem_content
from quiz.problems.content_checks import faults
from quiz.problems.forms import form_of, parse_shape
from recommender.lexicon import raw_entries

CLOZE = """
[[cloze]]
id = "extra-1"
text = "这是一个新的句子，____。"
answer = "画蛇添足"
confusable = ["画龙点睛", "锦上添花", "画饼充饥"]
random = ["一心一意", "人山人海", "风和日丽"]
also = []
clue = "一个"
zh = "理由"
en = "reason"
rivals."画龙点睛" = { trap = "meaning", zh = "理由", en = "reason" }
rivals."锦上添花" = { trap = "degree", zh = "理由", en = "reason" }
rivals."画饼充饥" = { trap = "object", zh = "理由", en = "reason" }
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
        "core": 1800,
        "cloze": 2000,
        "misused": 450,
        "stories": 300,
        "passages": 600,
        "write_in": 150,
        "translations": 1000,
        "confusable_groups": 300,
    }
    assert {name: min(counts[name], least[name]) for name in least} == least


def test_we_add_three_hundred_idioms_that_the_package_lacks():
    assert len(read_idiom_content().entries.keys() - {entry["word"] for entry in raw_entries()}) >= 300


def test_a_thousand_core_idioms_have_two_sentences_and_all_a_near_synonym():
    core = {text: entry for text, entry in read_idiom_content().entries.items() if entry.level}
    sentences = Counter(cloze.answer for cloze in read_problem_content().clozes.values())
    assert len(sentences) >= 1000 and sentences.keys() <= core.keys() and set(sentences.values()) == {2}
    assert all(entry.synonyms for entry in core.values())


def test_length_does_not_tell_right_sentences_from_wrong():
    misuses = read_idiom_content().misuses.values()
    assert abs(mean(len(m.asked.right.text) - len(m.asked.wrong.text) for m in misuses)) < 1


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
        (CLOZE.replace("also = []", 'also = ["无精打彩"]'), "exams mark that spelling wrong"),
        (CLOZE.replace("画龙点睛", "不是成语"), "not in the dictionary"),
        (CLOZE.replace("风和日丽", "阿党比周"), "has no English"),
        (
            CLOZE.replace('rivals."画龙点睛"', 'rivals."守株待兔"'),
            "needs a reason for each confusable option",
        ),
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


@pytest.mark.parametrize(
    ("examples", "translations", "cause"),
    [
        ({"画蛇添足": ("这句话里没有它。", "Not here.")}, {}, "must hold the idiom once"),
        ({"不是成语": ("这不是成语。", "No idiom.")}, {}, "has an example but is not in the dictionary"),
        ({"画蛇添足": ("别画蛇添足。", "不要多事。")}, {}, "not in English"),
        ({"画蛇添足": ("这是一个很新的句子：画蛇添足！", "New.")}, {}, "one of its quiz sentences"),
        ({}, {"extra-2": "A sentence."}, "no cloze's id"),
        ({}, {"extra-1": "A new sentence, ____."}, "with the blank filled"),
    ],
)
def test_a_faulty_example_or_translation_is_found(examples, translations, cause):
    [cloze] = tomllib.loads(CLOZE)["cloze"]
    clozes = {cloze.pop("id"): ClozeItem(**cloze)}
    examples = {idiom: Bilingual(zh=zh, en=en) for idiom, (zh, en) in examples.items()}
    dictionary = {i: {"english": "gloss"} for i in (cloze["answer"], *cloze["confusable"], *cloze["random"])}
    idioms = IdiomContent(entries={}, stories={}, misuses={}, variants={}, examples=examples)
    [fault] = faults(idioms, ProblemContent(clozes, {}, {}, translations=translations), dictionary)
    assert cause in fault


def test_the_command_fails_on_a_sentence_without_a_blank(add_cloze):
    add_cloze(CLOZE.replace("____", ""))
    with pytest.raises(CommandError, match=r"extra-1: .* blanks"):
        call_command("check_content")


def test_the_command_fails_on_a_clue_that_is_not_in_the_text(add_cloze):
    add_cloze(CLOZE.replace('clue = "一个"', 'clue = "两个"'))
    with pytest.raises(CommandError, match="extra-1: the clue 两个"):
        call_command("check_content")


def test_in_most_passages_no_single_blank_gives_the_answer_away():
    passages = read_problem_content().passages.values()
    assert all(80 <= len(passage.text) <= 220 and 1 <= len(passage.blanks) <= 3 for passage in passages)
    needs_all = [
        all(any(words[i] not in blank.rivals for words in p.distractors) for i, blank in enumerate(p.blanks))
        for p in passages
    ]
    assert mean(needs_all) > 0.6


def test_the_exported_bank_explains_every_problem_and_shows_no_asked_sentence_in_the_dictionary(capsys):
    call_command("export_bank")
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    shown = {s for misuse in read_idiom_content().misuses.values() for s in (misuse.right, misuse.wrong)}
    assert len({line["id"] for line in lines}) == len(lines) > 3000
    for line in lines:
        form = form_of(parse_shape(line))
        assert form.key_fits(line["answer"]) and line["level"] and shown.isdisjoint(form.texts)
        for text, reason in zip(cycle(form.texts), line["reasons"]):
            clue = text[slice(*reason["clue"])]
            assert clue and clue in line["explanation"] and clue in line["explanation_en"]
