import re

import pytest
from django.db import IntegrityError, transaction

from quiz.classes.models import Attempt, Response
from quiz.system.client import system

from .papers import EXPLANATION, RIGHT, SENTENCES, WRONG, answer, misses, sit, url


def options_on(page):
    buttons = re.findall(r'<button class="choice".*?</button>', page, re.DOTALL)
    return [re.sub(r"<[^>]*>|\s", "", button)[1:] for button in buttons]


def test_each_pupil_gets_an_order_of_their_own_that_stays(exam, enrol):
    pupils = [enrol(f"学生{i}") for i in range(12)]
    for client in pupils:
        client.post(url("start", exam))
    layouts = [attempt.layout for attempt in exam.attempts.order_by("pk")]
    assert len({str([number for number, _ in layout]) for layout in layouts}) > 1
    assert len({str(dict(layout)[1]) for layout in layouts}) > 1
    pupils[0].post(url("start", exam))
    assert [attempt.layout for attempt in exam.attempts.order_by("pk")] == layouts


def test_without_shuffling_the_order_is_the_teachers(assign, pupil):
    exam = assign(shuffles="")
    page = pupil.post(url("start", exam), follow=True).text
    assert options_on(page) == ["锦上添花", "画蛇添足", "雪中送炭", "画龙点睛"]


@pytest.mark.parametrize(
    ("number", "order", "right"),
    [
        (1, [2, 3, 0, 1], "画蛇添足"),
        (2, [1, 2, 3, 0], SENTENCES[0]["text"]),
        (4, [1, 2, 0], "持之以恒得心应手"),
        (5, [2, 0, 1], "③④"),
    ],
)
def test_a_shuffled_option_is_stored_by_its_own_index(exam, pupil, number, order, right):
    pupil.post(url("start", exam))
    Attempt.objects.update(layout=[[number, order]])
    shown = options_on(pupil.get(url("question", exam, 1)).text).index(right)
    pupil.post(url("question", exam, 1), {"choice": shown})
    assert (Response.objects.get().choice, Response.objects.get().correct) == (RIGHT[number], True)
    assert f'data-key="{shown + 1}" aria-pressed="true"' in pupil.get(url("question", exam, 1)).text


def test_an_exam_answer_is_saved_at_once_and_can_change_until_handing_in(exam, pupil):
    sit(pupil, exam, {1: 0}, hand_in=False)
    answer(pupil, exam, 1, 1)
    assert "4 questions have no answer" in pupil.get(url("hand_in", exam)).text
    pupil.post(url("hand_in", exam))
    handed_in = Attempt.objects.get().submitted_at
    answer(pupil, exam, 1, 2)
    pupil.post(url("hand_in", exam))
    assert Response.objects.get().choice == 1 and Attempt.objects.get().submitted_at == handed_in


def test_typing_is_saved_without_leaving_the_question(exam, pupil):
    pupil.post(url("start", exam))
    assert answer(pupil, exam, 3, "半途而廢", while_typing="").status_code == 204
    assert Response.objects.get().correct
    refusal = answer(pupil, exam, 3, "bantu", while_typing="")
    assert (refusal.status_code, refusal.text) == (422, "Write the idiom in Chinese characters.")
    answer(pupil, exam, 3, "", while_typing="", give_up="1")
    assert not Response.objects.exists()


def test_a_bad_answer_is_explained_and_kept_on_the_page(exam, pupil):
    pupil.post(url("start", exam))
    page = answer(pupil, exam, 3, "bantuerfei").text
    assert "in Chinese characters" in page and 'value="bantuerfei"' in page and not Response.objects.exists()
    assert {pupil.get(url("question", exam, position)).status_code for position in (0, 6)} == {404}


def test_the_server_closes_an_attempt_that_the_browser_never_hands_in(exam, pupil, teacher, clock):
    sit(pupil, exam, {1: 1}, hand_in=False)
    clock.advance(minutes=19, seconds=50)
    assert 'data-seconds="10"' in pupil.get(url("question", exam, 1)).text
    assert teacher.get(url("report", exam)).context["report"].scores == []
    clock.advance(seconds=10)
    assert teacher.get(url("report", exam)).context["report"].scores == [1]
    page = pupil.get(answer(pupil, exam, 2, 0).url).text
    assert "was not saved" in page and "Time is up" in page and Response.objects.count() == 1


def test_the_deadline_cuts_a_late_start_short(exam, pupil, clock):
    clock.advance(hours=2, minutes=55)
    assert 'data-seconds="300"' in pupil.post(url("start", exam), follow=True).text


def test_nobody_starts_before_the_opening_or_after_the_deadline(assign, pupil, clock):
    exam = assign(opens_at="2027-03-01T10:00")
    assert "not opened yet" in pupil.post(url("start", exam), follow=True).text
    clock.advance(hours=3)
    assert "It has ended" in pupil.post(url("start", exam), follow=True).text
    assert not Attempt.objects.exists()


def test_the_database_refuses_a_second_attempt_or_answer(exam, pupil):
    sit(pupil, exam, {1: 1})
    for record in (Attempt.objects.get(), Response.objects.get()):
        record.pk = None
        with pytest.raises(IntegrityError), transaction.atomic():
            record.save()


def test_practice_gives_feedback_at_once_and_counts_the_first_answer(practice, pupil):
    pupil.post(url("start", practice))
    assert pupil.get(url("review", practice, 1)).url == url("assignment", practice)
    page = pupil.get(answer(pupil, practice, 1, 0).url).text
    assert "✗ Wrong" in page and EXPLANATION in page and system.version() in page and "heat-" in page
    answer(pupil, practice, 1, 1)
    assert Response.objects.get().choice == 0 and misses(pupil) == {"画蛇添足": 1}
    assert pupil.post(url("start", practice)).url == url("question", practice, 2)


def test_practice_finishes_with_its_last_answer(practice, pupil):
    sit(pupil, practice, WRONG | {1: 1}, hand_in=False)
    assert pupil.get(url("assignment", practice)).context["result"].score == 1
