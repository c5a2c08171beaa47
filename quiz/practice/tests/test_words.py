import pytest

from quiz.idioms.models import Idiom
from quiz.idioms.words import characters_of, words_in
from quiz.practice.tests.playing import start, steps

pytestmark = pytest.mark.django_db


def tap(client, text, character):
    return client.get("/words/", {"text": text, "at": text.index(character)})


@pytest.mark.parametrize(
    ("text", "character", "word", "pinyin", "sense"),
    [
        ("他在银行工作。", "行", "银行", "yín háng", "bank"),
        ("他在銀行工作。", "行", "銀行", "yín háng", "bank"),
        ("🙂 OK，这条路很长。", "长", "长", "cháng", "long"),
        ("他慢慢地走了。", "地", "地", "de", "-ly"),
        ("她穿着绿色的衣服", "色", "绿色", "lǜ sè", "green"),
    ],
)
def test_a_tapped_character_gives_its_word(client, text, character, word, pinyin, sense):
    found = tap(client, text, character).context["word"]
    assert (found.text, found.readings[0].pinyin) == (word, pinyin) and text[found.start : found.end] == word
    assert sense in " ".join(found.readings[0].senses)


def test_an_idiom_that_only_our_dictionary_has_is_one_word(client):
    Idiom.objects.create(text="猫狗同笼", definition="释义", english="our meaning")
    assert "our meaning" in tap(client, "这真是猫狗同笼啊", "狗").text


def test_a_tap_beside_the_words_shows_nothing(client):
    assert tap(client, "好，好", "，").text.strip() == ""
    assert client.get("/words/", {"text": "好" * 501}).status_code == 400


def test_a_card_gives_each_character_the_reading_and_sense_of_the_idiom():
    idiom = Idiom(text="叶公好龙", pinyin="yè gōng hào lóng", literal="Lord Ye is fond of dragons")
    senses = {word.text: word.readings[0].senses for word in characters_of(idiom)}
    assert "fond of" in senses["好"][0] and senses["龙"][0].endswith("dragon")


@pytest.mark.usefixtures("bank")
def test_no_word_is_looked_up_until_a_mock_paper_is_handed_in(client):
    quiz = steps(start(client))[0].get_absolute_url()
    assert "data-words" in client.get(quiz).text and client.get(f"{quiz}words/").context["words"]
    paper = start(client, "confusable", source="mock", exam="civil")
    assert "data-words" not in client.get(paper.get_absolute_url(), follow=True).text
    for refused in (tap(client, "银行", "银"), client.get(f"/rounds/{paper.pk}/1/words/")):
        assert refused.status_code == 403 and "during a mock paper" in refused.text
    client.post(f"/exams/paper/{paper.pk}/")
    assert "bank" in tap(client, "银行", "银").text


@pytest.mark.parametrize(
    ("word", "sense"),
    [("把", "(puts the object"), ("被", "by"), ("年", "year"), ("里", "in;"), ("和", "(joining")],
)
def test_a_common_word_leads_with_its_sense_in_a_sentence(db, word, sense):
    [senses, *_] = [reading.senses for reading in words_in(word)[0].readings]
    assert senses[0].startswith(sense) and "pr. )" not in str(senses)
