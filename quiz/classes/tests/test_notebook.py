"""When class answers reach the notebook, and that the teacher's list of missed idioms agrees with it."""

import pytest
from django.db import connection

from quiz.idioms.models import Idiom, Variant

from .papers import RIGHT, misses, sit, url


def weak_idioms(teacher, pupil):
    return {
        str(idiom): count for idiom, count in teacher.get(url("pupil", pupil.member)).context["weak_idioms"]
    }


def test_a_release_and_a_correction_write_the_notebook_without_a_visit(teacher, exam, pupil):
    sit(pupil, exam, RIGHT | {1: 0})
    teacher.post(url("release", exam))
    assert misses(pupil) == {"画蛇添足": 1}
    teacher.post(url("item", exam, 1), {"key": 2})
    assert misses(pupil) == {"雪中送炭": 1}


@pytest.mark.parametrize("deleted", ["assignment", "class", "teacher"])
@pytest.mark.parametrize(("hours", "noted"), [(0, {}), (3, {"画蛇添足": 1})], ids=["sealed", "released"])
def test_deleting_keeps_what_the_deadline_has_released(
    teacher, classroom, exam, pupil, clock, deleted, hours, noted
):
    sit(pupil, exam, RIGHT | {1: 0})
    clock.advance(hours=hours)
    if deleted == "teacher":
        teacher.user.delete()
    else:
        teacher.post(url("delete", classroom) if deleted == "class" else url("delete_assignment", exam))
    assert misses(pupil) == noted


def test_a_full_disk_delays_the_notebook_and_breaks_no_page(exam, pupil, clock):
    def full_disk(execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE")):
            with connection.wrap_database_errors:
                raise connection.Database.OperationalError("database or disk is full")
        return execute(sql, *rest)

    sit(pupil, exam, RIGHT | {1: 0})
    clock.advance(hours=3)
    with connection.execute_wrapper(full_disk):
        assert {pupil.get(page).status_code for page in ("/", "/notebook/", url("assignment", exam))} == {200}
    assert misses(pupil) == {}
    assert "画蛇添足" in pupil.get("/notebook/anki/").text


def test_an_unanswered_exam_question_is_a_miss_that_follows_its_key(teacher, exam, pupil):
    sit(pupil, exam, {2: 0, 5: 2})
    teacher.post(url("release", exam))
    teacher.post(url("item", exam, 1), {"key": 2})
    expected = dict.fromkeys(["雪中送炭", "半途而废", "持之以恒", "得心应手"], 1)
    assert misses(pupil) == weak_idioms(teacher, pupil) == expected


@pytest.mark.parametrize(("key", "typed"), [("拔苗助长", "揠苗助长"), ("揠苗助长", "拔苗助长")])
def test_a_variant_spelling_is_a_hit_for_the_teacher_and_in_the_notebook(
    teacher, passage, assign, pupil, key, typed
):
    Variant.objects.create(text="揠苗助长", idiom=Idiom.objects.get(text="拔苗助长"))
    practice = assign(mode="practice")
    teacher.post(url("item", practice, 6), {"blank_1": key, "blank_2": "循序渐进", "blank_3": "水到渠成"})
    sit(pupil, practice, {6: [typed, "一蹴而就", "水到渠成"]})
    assert misses(pupil) == weak_idioms(teacher, pupil) == {"循序渐进": 1}
    assert pupil.user.memories.get(idiom__text="拔苗助长").hits == 1
