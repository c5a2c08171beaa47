import pytest

from .papers import RIGHT, WRONG, sit, url, workbook


def test_the_gradebook_has_a_line_for_each_pupil_and_the_system(
    teacher, classroom, exam, practice, pupil, enrol
):
    sit(pupil, practice, WRONG | {1: 1})
    sit(pupil, exam, RIGHT)
    sit(enrol("王芳"), exam, WRONG)
    system = exam.items.filter(system_correct=True).count()
    assert list(workbook(teacher.get(url("gradebook_download", classroom))).active.values) == [
        ("Name", "Username", "期中测验", "每周练习", "Share right"),
        ("林小雨", "pupil0", 5, 1, 0.6),
        ("王芳", "pupil1", 0, None, 0),
        (None,) * 5,
        ("Out of", None, 5, 5, None),
        ("System", None, system, system, None),
    ]
    assert "60%" in teacher.get(url("gradebook", classroom)).text


def test_an_assignments_file_has_the_marks_and_the_teachers_letters(teacher, exam, pupil):
    sit(pupil, exam, {1: 1, 2: 3, 3: "浅尝辄止"})
    marks, answers = (list(sheet.values) for sheet in workbook(teacher.get(url("report_download", exam))))
    assert marks[1] == ("林小雨", "pupil0", 1, 1, 0, 0, None, None)
    assert answers[1][3:] == ("B", "D", "浅尝辄止", None, None)
    assert answers[3] == ("Key", None, 5, "B", "A", "半途而废", "C", "C")


@pytest.mark.parametrize("name", ["=1+1", "+86", "@SUM(A1)", "007", "1-2", "#N/A"])
def test_names_and_titles_stay_text(teacher, classroom, assign, enrol, name):
    exam = assign(title=name)
    enrol(name)
    sheet = workbook(teacher.get(url("gradebook_download", classroom))).active
    cells = [sheet["A2"], sheet["C1"], workbook(teacher.get(url("report_download", exam))).active["A2"]]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s")}


def test_odd_characters_in_a_title_break_neither_the_file_nor_its_name(teacher, classroom, assign):
    exam = assign(title='a/b"\r\n\x0b测验')
    assert workbook(teacher.get(url("gradebook_download", classroom))).active["C1"].value.endswith("测验")
    disposition = teacher.get(url("report_download", exam))["Content-Disposition"]
    assert disposition == "attachment; filename*=utf-8''a_b____%E6%B5%8B%E9%AA%8C.xlsx"
