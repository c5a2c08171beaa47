import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quiz.idioms.models import Idiom
from quiz.idioms.script import to_traditional
from quiz.system.consultations import consultation
from quiz.writing.text import find_idioms, with_standard_blanks

pytestmark = pytest.mark.django_db


@pytest.fixture
def dictionary():
    for text in ("画蛇添足", "一心一意", "塞翁失马", "塞翁失马，焉知非福"):
        Idiom.objects.create(text=text, definition="释义")


def ask(client, text, task="suggest"):
    return client.post("/write/", {"text": text, "task": task})


@pytest.mark.parametrize(
    "blank", ["____", "__", "＿＿＿", "～", "~", "（ ）", "（　　）", "()", "【】", "________"]
)
def test_every_way_of_writing_a_blank_gives_the_same_ten_idioms(client, blank):
    rows = ask(client, f"练了3~5年，他的技艺已经{blank}。").context["rows"]
    assert len(rows) == 10 and all(row.strongest for row in rows)
    assert rows == ask(client, "练了3~5年，他的技艺已经____。").context["rows"]


def test_traditional_text_gets_the_same_suggestions(client):
    def suggested(text):
        return [row.text for row in ask(client, text).context["rows"]]

    assert suggested("練了多年，他的技藝已經～。") == suggested("练了多年，他的技艺已经～。")


@pytest.mark.parametrize(
    ("text", "task", "message"),
    [
        (" ", "suggest", "Write or paste some Chinese"),
        ("only ____ English", "suggest", "Write or paste some Chinese"),
        ("没有空。", "suggest", "Mark where the idiom goes"),
        pytest.param("字" * 5000, "suggest", "Check my idioms”", id="an essay"),
        ("他～地说～。", "suggest", "has 2 blanks"),
        ("字" * 10_001, "check", "has 10001 characters; the limit is 10000"),
        ("他____地说。", "check", "has a blank"),
        ("一心一意" * 401, "check", "has 401 idioms; the limit is 400"),
    ],
    ids=lambda value: value[:20],
)
def test_unusable_text_gets_its_cause_and_stays_in_the_box(client, dictionary, text, task, message):
    page = ask(client, text, task).text
    assert message in page and f"{text}</textarea>" in page


def test_the_check_keeps_the_text_whole_and_as_text(client, dictionary):
    text = "<i>他</i>一心一意地讀書。\n真是塞翁失馬，焉知非福！別畫蛇添足"
    response = ask(client, text, "check")
    check = response.context["check"]
    assert [finding.idiom.text for finding in check.findings] == [
        "一心一意",
        "塞翁失马，焉知非福",
        "画蛇添足",
    ]
    assert "".join(finding.before + finding.written for finding in check.findings) + check.rest == text
    assert "<i>" not in response.text and "Take this as a hint" in response.text


def test_a_misplaced_idiom_is_doubted_and_others_are_offered(client, dictionary):
    [finding] = ask(client, "今天下午三点，火车画蛇添足地驶进了车站。", "check").context["check"].findings
    assert finding.is_doubtful and len(finding.alternatives) == 3


def test_past_the_bound_the_helper_says_that_it_is_busy(client):
    with consultation(None, []), consultation(None, []):
        response = ask(client, "他～地说。")
    assert (
        response.status_code == 429 and "busy" in response.text and "他～地说。</textarea>" in response.text
    )
    assert ask(client, "他～地说。").status_code == 200


@settings(max_examples=200)
@given(st.text("一心意他。！\n_～（） 3"))
def test_marks_are_stable_and_found_idioms_lie_apart_inside_their_sentences(text):
    assert with_standard_blanks(with_standard_blanks(text)).count("____") <= with_standard_blanks(text).count(
        "____"
    )
    done = 0
    for place in find_idioms(text + "一心一意", {"一心一意"}):
        assert done <= place.start and place.sentence_start <= place.start < place.end <= place.sentence_end
        done = place.end
    assert done


@pytest.mark.parametrize(
    ("text", "script"), [(" 练了3~5年，\r\n他的技艺已经（ ）。", str), ("他的技藝已經～。", to_traditional)]
)
def test_one_tap_fills_the_blank_in_the_writers_script(client, text, script):
    offered = ask(client, text).context
    page = client.post("/write/", {"text": text, "put": offered["fillings"][2]}).text
    assert script(f"已经{offered['rows'][2].text}。") + "</textarea>" in page


def test_a_finding_is_quoted_with_its_own_sentence(client, dictionary):
    findings = (
        ask(client, f"下雨了。他一心一意地读书。{'长' * 20}画蛇添足{'长' * 20}", "check")
        .context["check"]
        .findings
    )
    assert [(f.lead, f.tail) for f in findings] == [("他", "地读书。"), ("…" + "长" * 16, "长" * 16 + "…")]
