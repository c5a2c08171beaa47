import re

import pytest
from django.utils.html import escape

from quiz.idioms.script import to_traditional
from quiz.practice.models import Memory, Report, Tally
from quiz.practice.tests.playing import answer, only_problem, start, steps
from quiz.problems.forms import draft_form
from quiz.problems.models import Problem
from quiz.problems.segments import strongest_words

pytestmark = pytest.mark.usefixtures("bank")


def sole_step(client, kind, mode):
    problem = only_problem(Problem.objects.filter(kind=kind).first())
    return problem, steps(start(client, mode, level=problem.level))[0]


@pytest.mark.parametrize(("kind", "mode"), [("cloze", "confusable"), ("passage", "passage")])
def test_feedback_leads_with_why_the_learners_own_answer_fails(client, kind, mode):
    problem, step = sole_step(client, kind, mode)
    page = answer(client, step, right=False).text
    mine = problem.form.chosen_idioms((problem.key + 1) % 4)
    reason, word = next((r, w) for r, w in zip(problem.reasons, mine, strict=True) if w in r["rivals"])
    why_not, why = (str(escape(note["en"])) for note in (reason["rivals"][word], reason))
    assert page.index(why_not) < page.index(why) < page.index('class="readings"')
    assert page.count('<u class="clue">') > 4


def test_feedback_on_sentences_leads_with_the_one_that_was_chosen(client):
    problem, step = sole_step(client, "coherence", "coherence")
    page = answer(client, step, right=False).text
    mine, key = (str(escape(problem.reasons[index]["en"])) for index in ((step.key + 1) % 4, step.key))
    assert page.index(mine) < page.index(key) < page.index('class="rows"')


def test_an_old_answer_is_not_explained_by_a_rewritten_problem(client):
    problem, step = sole_step(client, "cloze", "confusable")
    answer(client, step, right=False)
    problem.content["text"] = f"后来改写了：{problem.content['text']}"
    problem.save()
    page = client.get(step.get_absolute_url()).text
    assert "✗ Wrong" in page and 'class="clue"' not in page and escape(problem.reasons[0]["en"]) not in page


def test_only_content_words_are_named_as_relied_on():
    attention = [(0, 1, 0.3), (1, 2, 0.25), (2, 4, 0.1), (4, 5, 0.2), (5, 6, 0.1), (6, 8, 0.05)]
    assert strongest_words("他的汤匙了，洒出", attention) == ["汤匙", "洒出"]


def write_first_wrongly(client, step):
    typed = ["天方夜谭", *(accepted[-1] for accepted in step.key[1:])]
    return client.post(step.get_absolute_url(), {"typed": typed}, follow=True)


def test_a_passage_is_marked_blank_by_blank(client):
    problem, step = sole_step(client, "written", "written")
    page, blanks = write_first_wrongly(client, step), len(step.key)
    assert f"Blanks right: {blanks - 1} of {blanks}" in page.text
    scores = [
        page.context["score"],
        client.get(step.round.get_absolute_url()).context["score"],
        client.get("/scoreboard/").context["mine"][0][1],
        client.get("/scoreboard/").context["everyone"][0][1],
    ]
    assert {(score.correct, score.answers) for score in scores} == {(blanks - 1, blanks)}
    assert [str(memory) for memory in Memory.objects.filter(misses=1)] == [problem.idiom]


def test_the_verdict_marks_what_was_typed_and_each_blank_lists_its_own_alternatives(client):
    _problem, step = sole_step(client, "written", "written")
    page = write_first_wrongly(client, step).text
    verdict = re.sub(r"<[^>]*>|&nbsp;|\s", "", page[page.index('"verdict') : page.index('"mistakes')])
    assert f"You天方夜谭✗{step.key[1][-1]}✓" in verdict
    assert page.index("① Also accepted") < page.index("② Also accepted")


def test_feedback_on_sentences_is_all_in_the_readers_script(client):
    _problem, step = sole_step(client, "coherence", "coherence")
    client.cookies["django_language"] = "zh-hant"
    page = answer(client, step)
    named = ["、".join(row.strongest) for row in page.context["feedback"].sentences]
    assert named != list(map(to_traditional, named))
    assert all(to_traditional(words) in page.text for words in named)


def test_one_blank_of_several_may_be_left_empty(client):
    _problem, step = sole_step(client, "written", "written")
    empty = [""] * (len(step.key) - 1)
    assert "Chinese characters" in client.post(step.get_absolute_url(), {"typed": ["", *empty]}).text
    page = client.post(step.get_absolute_url(), {"typed": [step.key[0][0], *empty]}, follow=True)
    assert "Blanks right: 1 of" in page.text and "Mine fits too" not in page.text


def test_mine_fits_too_takes_the_question_out_of_both_scores_and_the_notebook(client):
    problem, step = sole_step(client, "written", "written")
    assert "No list of accepted idioms can be complete" in write_first_wrongly(client, step).text
    for _ in range(2):
        page = client.post(f"{step.get_absolute_url()}fits/", follow=True)
    assert "left out of both scores" in page.text and page.context["score"].answers == 0
    assert client.get(step.round.get_absolute_url()).context["score"].answers == 0
    assert client.get("/scoreboard/").context["mine"] == []
    assert list(Tally.objects.values_list("answers", "correct", "system_correct")) == [(0, 0, 0)]
    assert set(Memory.objects.values_list("hits", "misses", "due")) == {(0, 0, None)}
    assert list(Report.objects.values_list("problem", "comment")) == [(problem.pk, "天方夜谭")]

    # Having seen the key, the learner gets no second first attempt.
    answer(client, steps(start(client, "written"))[0])
    assert client.get("/scoreboard/").context["mine"] == []


def test_a_dispute_restores_the_schedule_that_the_idiom_had(client):
    _problem, step = sole_step(client, "cloze", "typed")
    answer(client, step)
    before = list(Memory.objects.values("card", "due", "hits", "misses"))
    again = steps(start(client, "typed", level=step.problem.level))[0]
    answer(client, again, right=False)
    client.post(f"{again.get_absolute_url()}fits/")
    assert list(Memory.objects.values("card", "due", "hits", "misses")) == before


@pytest.mark.parametrize(("mode", "right"), [("confusable", False), ("typed", True)])
def test_only_a_refused_typed_answer_can_be_disputed(client, mode, right):
    _problem, step = sole_step(client, "cloze", mode)
    answer(client, step, right)
    assert client.post(f"{step.get_absolute_url()}fits/", follow=True).context["score"].answers == 1
    assert not Report.objects.exists()


def test_an_excerpt_never_ends_in_part_of_a_blank():
    for length in range(40, 90):
        excerpt = draft_form({"text": "字" * length + "____" + "字" * 60}).excerpt
        assert excerpt.count("_") in (0, 4)
