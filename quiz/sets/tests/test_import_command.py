import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from quiz.papers.tests.papers import CLOZE, FILL, OPTION_LINE, PAIR_LINES, TEXT
from quiz.problems.models import ProblemSet


@pytest.fixture
def paper(tmp_path, teacher):
    path = tmp_path / "第一课.txt"
    text = f"1．{TEXT}\n{OPTION_LINE}\n答案：A\n2．写一篇作文。\n3．{FILL}\n学书法要____。\n{PAIR_LINES}"
    path.write_text(text, encoding="gb18030")
    return path


def run(*arguments):
    output = StringIO()
    call_command("import_problems", *arguments, stdout=output, stderr=StringIO())
    return output.getvalue()


def test_a_dry_run_prints_problems_and_skipped_parts_and_saves_nothing(paper):
    found = json.loads(run(paper, "--dry-run", "--json"))
    expected = CLOZE | {"answer": 0, "where": "Question 1", "doubts": []}
    assert expected.items() <= found["problems"][0].items()
    assert [doubt["cause"] for doubt in found["problems"][1]["doubts"]] == ["blank_count", "key_missing"]
    assert [part["where"] for part in found["skipped"]] == ["Question 2"]
    assert not ProblemSet.objects.exists()


def test_the_whole_problems_are_saved_for_the_owner_and_the_rest_are_named(paper, teacher):
    assert "Skipped Question 3: Blanks in the text: 1." in run(paper, "--owner", "teacher")
    saved = ProblemSet.objects.get(owner=teacher.user, title="第一课")
    assert [problem.content for problem in saved.problems.all()] == [CLOZE]


@pytest.mark.parametrize(
    ("arguments", "message"), [([], "--owner"), (["--owner", "nobody"], "no teacher named")]
)
def test_saving_needs_a_teacher(paper, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(paper, *arguments)


def test_a_missing_or_refused_file_is_an_error(paper):
    paper.write_bytes(b"%PDF-1.7")
    with pytest.raises(CommandError, match="This PDF is damaged"):
        run(paper, "--dry-run")
    with pytest.raises(CommandError, match="No such file"):
        run(paper.with_name("absent"), "--dry-run")
