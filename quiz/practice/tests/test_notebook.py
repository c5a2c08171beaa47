import csv
from datetime import timedelta

import pytest
from django.utils import timezone

from quiz.idioms.models import Idiom
from quiz.practice.models import Memory
from quiz.practice.progress import mastered
from quiz.practice.review import due_memories, missed_memories, remember
from quiz.practice.tests.playing import answer, play, start, steps

pytestmark = pytest.mark.usefixtures("bank")


def make_due():
    Memory.objects.update(due=timezone.now())


def test_only_missed_idioms_enter_the_notebook(client):
    missed = {step.problem.idiom for step in steps(play(client, right=7))[7:]}
    assert {memory.idiom.text for memory in client.get("/notebook/").context["page"]} == missed


def test_a_missed_idiom_comes_back_when_due_in_another_sentence(client):
    missed = steps(play(client, right=8))[8:]
    assert client.get("/").context["due"] == 0
    make_due()
    assert "2 idioms are due for review." in client.get("/").text
    review = play(client, "confusable", source="review")
    assert {s.problem.idiom for s in steps(review)} == {s.problem.idiom for s in missed}
    assert {s.problem for s in steps(review)}.isdisjoint(s.problem for s in missed)
    assert client.get("/").context["due"] == 0


def test_a_missed_coherence_question_notes_the_two_misjudged_idioms(client):
    step = steps(start(client, "coherence"))[0]
    answer(client, step, right=False)
    misjudged = {step.question.shape.idioms[index] for index in (step.key, step.answer.choice)}
    assert {memory.idiom.text for memory in missed_memories(step.round.learner)} == misjudged
    make_due()
    assert all(
        misjudged & set(s.question.shape.idioms) for s in steps(start(client, "confusable", source="review"))
    )


def test_right_reviews_spread_out_until_the_idiom_is_mastered(client):
    step = steps(start(client))[0]
    learner, now, gaps = step.round.learner, timezone.now(), []
    remember(learner, step.question.shape, step.key, (step.key + 1) % 4, now)
    assert not due_memories(learner, now) and due_memories(learner, now + timedelta(minutes=10))
    while not mastered(learner):
        now = Memory.objects.get().due
        remember(learner, step.question.shape, step.key, step.key, now)
        gaps.append(Memory.objects.get().due - now)
    assert 3 <= len(gaps) < 10 and gaps == sorted(gaps)


def test_the_anki_file_has_one_note_per_missed_idiom(client):
    text = steps(play(client, right=9))[9].problem.idiom
    Idiom.objects.filter(text=text).update(pinyin="p", definition='甲\t"乙"\n丙', english="e")
    lines = client.get("/notebook/anki/").text.splitlines(keepends=True)
    assert lines[0] == "#separator:tab\n"
    notes = csv.reader((line for line in lines if not line.startswith("#")), delimiter="\t")
    assert list(notes) == [[text, 'p — 甲\t"乙"\n丙 — e', "chengyu"]]


def test_an_entry_shows_my_record_and_only_the_sentences_that_i_have_met(client):
    step = steps(start(client))[0]
    url, opening = f"/idioms/{step.problem.idiom}/", max(step.problem.content["text"].split("____"), key=len)
    assert opening not in client.get(url).text
    answer(client, step, right=False)
    assert opening in client.get(url).text and "0 right, 1 wrong" in client.get(url).text
