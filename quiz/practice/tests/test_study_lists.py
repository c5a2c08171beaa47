from datetime import timedelta

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from django.utils import timezone

from quiz.idioms.models import Idiom
from quiz.practice.models import Memory
from quiz.practice.pasting import read_pasted
from quiz.practice.tests.playing import play, steps

pytestmark = pytest.mark.usefixtures("bank")

SNAKE, DRAGON, WORD = "画蛇添足", "画龙点睛", "一言既出，驷马难追"


@pytest.fixture(autouse=True)
def three_entries(bank):
    for text in (SNAKE, DRAGON, WORD):
        Idiom.objects.update_or_create(text=text, defaults={"definition": "这是释义。", "is_bundled": True})


@pytest.mark.parametrize(
    ("text", "found", "unknown"),
    [
        (f"1. {SNAKE} huà shé tiān zú\r\n2) 畫龍點睛 — finishing touch\n{SNAKE}", [SNAKE, DRAGON], []),
        (f"{SNAKE}，{WORD}、{DRAGON}", [SNAKE, WORD, DRAGON], []),
        ("一言既出, 驷马难追", [WORD], []),
        (f"{SNAKE}{DRAGON}", [SNAKE, DRAGON], []),
        (f"{SNAKE}：比喻多此一举，反而不好。\n第二单元: {DRAGON}", [SNAKE, DRAGON], ["第二单元"]),
        (f"{SNAKE} 画蛇填足", [SNAKE], ["画蛇填足"]),
    ],
)
def test_a_pasted_list_is_read_in_its_usual_shapes(text, found, unknown):
    idioms, others = read_pasted(text)
    assert ([idiom.text for idiom in idioms], others) == (found, unknown)


def test_a_pasted_misspelling_adds_the_standard_spelling():
    for text in ("黄粱美梦", "黄梁美梦"):
        Idiom.objects.get_or_create(text=text)
    assert [idiom.text for idiom in read_pasted("黄梁美梦")[0]] == ["黄粱美梦"]


def test_what_cannot_be_added_stays_in_the_box(client):
    for text, cause in [("画蛇填足", "none of these"), (SNAKE * 2501, "at most 10000")]:
        page = client.post("/list/paste/", {"text": text}).text
        assert cause in page and f"{text}</textarea>" in page
    page = client.post("/list/paste/", {"text": f"{SNAKE} 画蛇填足"}).text
    assert "Added 1 idiom to your list." in page and "\n画蛇填足</textarea>" in page
    assert "1 was in your list already." in client.post("/list/paste/", {"text": SNAKE}, follow=True).text


def test_an_idiom_that_no_problem_tests_is_asked_by_its_meaning_and_reviewed(client):
    Idiom.objects.create(text="自编成语", definition="另一个释义。")
    client.post("/list/paste/", {"text": f"自编成语 {WORD}"})
    for source in ("list", "review"):
        asked = steps(play(client, "confusable", right=0, source=source))
        assert sorted(step.question.shape.choice_count for step in asked) == [0, 4]
        Memory.objects.update(due=timezone.now())
    assert list(Memory.objects.values_list("misses", flat=True)) == [2, 2]


def test_a_list_counts_what_was_met_and_practises_the_rest_first(client):
    first, second = (play(client, "confusable", source="list", study_list="level-2") for _ in range(2))
    earlier, later = (
        [set(step.question.form.tested_idioms(step.key)) for step in steps(round_)]
        for round_ in (first, second)
    )
    met = set().union(*earlier)
    # A problem that is chosen for a new idiom may test a known one beside it.
    assert all(tested - met for tested in later)
    count = Idiom.objects.filter(level=2, text__in=met.union(*later)).count()
    assert count >= 20 and f"{count} of " in client.get("/lists/level-2/").text
    assert client.get("/lists/no-such-list/").status_code == 404


def test_anki_imports_a_deck_and_updates_its_cards_the_second_time(client, tmp_path, monkeypatch):
    def download_and_import():
        (tmp_path / "deck.apkg").write_bytes(client.get("/lists/mine/deck/").content)
        collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(tmp_path / "deck.apkg")))
        return [collection.get_card(pk) for pk in collection.find_cards("deck:Chengyu", order="c.due")]

    snake = Idiom.objects.filter(text=SNAKE)
    snake.update(
        modern_example=f"别{SNAKE}。", modern_example_en="Don’t <b>overdo</b> it.", literal="", english="e"
    )
    client.post("/list/paste/", {"text": f"{SNAKE} {DRAGON}"})
    collection = Collection(str(tmp_path / "collection.anki2"))
    card, _ = download_and_import()
    for shown in (f'别<em class="tested">{SNAKE}</em>。', "&lt;b&gt;overdo", "CC-CEDICT (CC BY-SA 4.0)"):
        assert shown in card.answer() and shown not in card.question()
    collection.sched.set_due_date([card.id], "30!")

    snake.update(english="a better meaning")
    client.post("/account/", {"traditional": "on"})
    later = timezone.now() + timedelta(minutes=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert len(download_and_import()) == 2
    card = collection.get_card(card.id)
    assert "a better meaning" in card.answer() and "畫蛇添足" in card.question() and card.ivl == 30
    collection.close()
