import json

import pytest
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from quiz.idioms.loading import store_idioms
from quiz.system import consultations
from quiz.writing.proofreading import check
from quiz.writing.spelling import _checker, find_spellings
from quiz.writing.text import unwrapped, with_replacement

IDIOMS = [
    "迫不及待",
    "再接再厉",
    "一筹莫展",
    "谈笑风生",
    "按部就班",
    "按步就班",
    "不着边际",
    "画蛇添足",
    "差强人意",
    "一心一意",
    "毫无疑义",
]
HTMX = {"HX-Request": "true", "HX-Target": "main"}


@pytest.fixture(autouse=True)
def dictionary(db, bundled_records):
    store_idioms({idiom: bundled_records[0][idiom] for idiom in IDIOMS}, {})
    _checker.cache_clear()


def misspelt(text):
    return [(f.written, f.suggestions[0]) for f in check(text).findings if f.is_misspelt]


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("迫不急待", "迫不及待"),
        ("再接再励", "再接再厉"),
        ("一愁莫展", "一筹莫展"),
        ("谈笑风声", "谈笑风生"),
        ("按步就班", "按部就班"),
        ("談笑風聲", "談笑風生"),
        ("迫不\n急待", "迫不及待"),
        ("再接再 \r\n励", "再接再厉"),
    ],
)
def test_a_homophone_is_mended_in_the_writers_script(written, mended):
    assert misspelt(f"他{written}，大家都知道。") == [(written, mended)]


@pytest.mark.parametrize(
    "text",
    ["他說話不著邊際。", "他迫不得已才走。", "谈笑。风声很大。", "他一心一意地再接再厉。", "这毫无意义。"],
)
def test_right_text_raises_no_spelling_doubt(text):
    assert misspelt(text) == []


def test_a_doubted_idiom_with_a_known_trap_names_it(client):
    page = client.post("/write/", {"task": "check", "text": "今天下午三点，火车差强人意地驶进了车站。"}).text
    assert "Likely mistake: Taken literally" in page


def test_a_long_check_goes_on_from_its_verdicts_and_ends_as_one_made_at_once(client, monkeypatch):
    monkeypatch.setattr(consultations, "PATIENCE_SECONDS", 0)
    text, verdicts = "他一心一意地读书。火车画蛇添足地进站。她迫不及待地拆信。", "forged"
    for done in (1, 2, 3):
        page = client.post("/write/", {"task": "check", "text": text, "verdicts": verdicts}, headers=HTMX)
        assert page.context["check"].done == done and ("<progress" in page.text) == (done < 3)
        verdicts = page.context["verdicts"]
    assert page.context["check"].findings == check(text).findings


def test_a_suggestion_is_put_in_place_once(client):
    order = {"put": "1:迫不及待:迫不急待"}
    for text in ("他迫不急待地跑。", "他迫不及待地跑。"):
        assert "他迫不及待地跑。</textarea>" in client.post("/write/", order | {"text": text}).text
    assert with_replacement("改过了", "1:迫不及待:迫不急待") == "改过了"


def test_the_command_gives_the_pages_findings(tmp_path, capsys):
    texts = ["他迫不急待地说：火车画蛇添足地驶进了车站。", "", "他迫不\n急待。"]
    file = tmp_path / "texts.txt"
    file.write_bytes(f"\ufeff{texts[0]}\r\n\r\n{json.dumps({'text': texts[2]})}\r\n".encode())
    call_command("proofread", file, model="bilstm")
    lines = [json.loads(line)["findings"] for line in capsys.readouterr().out.splitlines()]
    assert lines[0][0] == {"start": 1, "end": 5, "kind": "spelling", "suggestions": ["迫不及待"]}
    assert [[(f["start"], f["end"], f["suggestions"]) for f in line] for line in lines] == [
        [(f.start, f.end, f.suggestions) for f in check(text).faults] for text in texts
    ]
    assert [f["kind"] for f in lines[0]] == ["spelling", "use"] and lines[2][0]["end"] == 6


@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from(["迫不", "急待", "及待", "一心", "一意", "\n", " ", "。", "a", "𠀀"])).map(
        "".join
    )
)
def test_findings_never_overlap_and_point_into_the_text(text):
    flow, offsets = unwrapped(text)
    assert "".join(text[index] for index in offsets) == flow
    done = 0
    for place, idioms, is_misspelt in find_spellings(flow):
        assert done <= place.start and (flow[place.start : place.end] != idioms[0]) == is_misspelt
        done = place.end
