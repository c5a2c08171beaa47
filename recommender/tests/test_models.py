"""The shipped weights, through the interface that the site uses."""

import pytest

from recommender.lexicon import read_lexicon
from recommender.loading import check_reliability
from recommender.problems import MAX_TEXT_LENGTH, Cloze, Coherence, Sentence, parse_problem
from recommender.tests.shipped import shipped
from recommender.words import segment

HUNGRY = "他饿了一整天，端起饭碗就____地吃了起来。"
OPTIONS = ["一尘不染", "狼吞虎咽", "风和日丽", "高瞻远瞩"]
RIGHT = Sentence("他饿了一整天，端起饭碗就狼吞虎咽地吃了起来。", "狼吞虎咽")
ALSO_RIGHT = Sentence("妈妈把房间打扫得一尘不染，连窗户都擦得干干净净。", "一尘不染")
WRONG = Sentence("他饿了一整天，端起饭碗就风和日丽地吃了起来。", "风和日丽")
ALSO_WRONG = Sentence("妈妈把房间打扫得垂头丧气，连窗户都擦得干干净净。", "垂头丧气")


def ask(model, text, options=(), **arguments):
    return model.predict([parse_problem({"text": text, "options": list(options)})], **arguments)[0]


def test_a_plain_cloze_is_answered_with_a_probability_for_each_option(model):
    prediction = ask(model, HUNGRY, OPTIONS)
    assert prediction.answer == 1
    assert prediction.probabilities[1] > 0.7
    assert sum(prediction.probabilities) == pytest.approx(1)


def test_the_order_of_the_options_does_not_matter(model):
    backwards = ask(model, HUNGRY, OPTIONS[::-1]).probabilities
    assert backwards[::-1] == pytest.approx(ask(model, HUNGRY, OPTIONS).probabilities, abs=1e-4)


def test_a_prediction_does_not_depend_on_its_neighbours(model):
    close = parse_problem({"text": "大家都____。", "options": ["兴高采烈", "欢天喜地", "喜气洋洋"]})
    others = [parse_problem({"text": "今天" * n + HUNGRY, "options": OPTIONS}) for n in range(20)]
    together = model.predict([*others[:7], Coherence((RIGHT, WRONG)), close, *others[7:]])[8]
    assert together.probabilities == pytest.approx(model.predict([close])[0].probabilities, abs=0.02)


def test_highlights_are_whole_words_outside_the_blank_and_differ_by_option(model):
    attention = ask(model, HUNGRY, OPTIONS).attention
    words = [word for side in HUNGRY.split("____") for word in segment(side) if word.isalnum()]
    for highlights in attention:
        assert [HUNGRY[start:end] for start, end, _ in highlights] == words
        assert sum(weight for _, _, weight in highlights) == pytest.approx(1)
    assert attention[0] != attention[1]


def test_several_blanks_are_decided_together(model):
    text = "他饿了一整天，____地吃完饭，又把厨房打扫得____。"
    options = [["狼吞虎咽", "垂头丧气"], ["一尘不染", "狼吞虎咽"], ["狼吞虎咽", "一尘不染"]]
    prediction = ask(model, text, options)
    assert prediction.answer == 2
    assert all("_" not in text[start:end] for start, end, _ in prediction.attention[2])


def test_a_blank_deep_in_a_long_text_is_read_in_its_own_surroundings(model):
    padding = "这是别的事情。" * ((MAX_TEXT_LENGTH - len(HUNGRY)) // 14)
    prediction = ask(model, padding + HUNGRY + padding, OPTIONS)
    assert prediction.answer == 1
    assert all(abs(start - len(padding)) < 150 for start, _, _ in prediction.attention[1])


def test_a_new_idiom_is_scored_by_the_definition_that_comes_with_it(model):
    def chance(definition):
        options = ["甲乙丙丁", "大吃一惊"]
        return ask(model, HUNGRY, options, definitions={"甲乙丙丁": definition}).probabilities[0]

    assert chance("形容吃东西又猛又急的样子。") > chance("形容天气晴朗暖和。")


@pytest.mark.parametrize("text", ["____", "。____！", "😀 Hello ____ 2024\n\t𠮷", "______", "____\ud800"])
def test_odd_texts_and_options_of_any_length_are_answered(model, text):
    prediction = ask(model, text, ["好", "五十步笑百步", "OK", "一" * 30, "狼吞虎咽"])
    assert sum(prediction.probabilities) == pytest.approx(1)


def test_without_options_each_blank_gets_ten_idioms_of_the_dictionary(model):
    prediction = ask(model, HUNGRY + "吃完以后，他把厨房打扫得____。")
    assert prediction.answer is None
    assert [len(top) for top in prediction.top] == [10, 10]
    assert len(prediction.attention) == 20
    first = [suggestion["idiom"] for suggestion in prediction.top[0]]
    assert "狼吞虎咽" in first
    assert set(first) <= read_lexicon().keys()


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        (Coherence((WRONG, RIGHT, ALSO_WRONG), "correct"), 1),
        (Coherence((RIGHT, ALSO_RIGHT, ALSO_WRONG), "wrong"), 2),
        (Coherence((RIGHT, WRONG, ALSO_RIGHT, ALSO_WRONG), "correct", ((0, 1), (1, 3), (0, 2))), 2),
        (Coherence((RIGHT, WRONG, ALSO_RIGHT, ALSO_WRONG), "wrong", ((0, 1), (1, 3), (0, 2))), 1),
    ],
)
def test_coherence_picks_the_sentences_asked_for(model, problem, answer):
    (prediction,) = model.predict([problem])
    assert prediction.answer == answer
    assert len(prediction.fits) == len(prediction.attention) == len(problem.sentences)
    assert len(prediction.probabilities) == problem.choice_count


def test_judge_raises_its_alarm_for_a_misused_idiom_only(model):
    right, wrong = model.judge([(RIGHT.text, 12, 16), (WRONG.text, 12, 16)])
    assert wrong < check_reliability(model.name).threshold < right


@pytest.mark.parametrize(
    ("text", "idiom", "correct"),
    [
        ("这次的服务实在差强人意，我再也不会来了。", "差强人意", False),
        ("七月流火，天气热得让人喘不过气。", "七月流火", False),
        ("情节引人入胜，让人不忍卒读。", "不忍卒读", False),
        ("大家都说这个方案好，他却不以为然。", "不以为然", True),
    ],
)
def test_bert_judges_the_classic_traps(text, idiom, correct):
    (fit,) = shipped("bert").judge([(text, text.index(idiom), text.index(idiom) + len(idiom))])
    assert (fit >= check_reliability("bert").threshold) == correct


def test_a_repeated_character_counts_apart_from_a_distant_echo():
    problem = Cloze(
        "风停了很久很久很久很久以后，他一个人____地走了。", (("一声不响",), ("风尘仆仆",), ("大摇大摆",))
    )
    (comparison,) = shipped("bilstm").compare([problem], {})
    repeated, echoed = (comparison.evidence[name].tolist() for name in ("repeated", "echoed"))
    assert repeated[0] > repeated[1] == repeated[2]
    assert echoed[0] == echoed[1] > echoed[2]


def test_bert_chooses_among_ordinary_words():
    text = "我们要____环境，____污染。"
    options = [["保存", "缩短"], ["保护", "减少"], ["保证", "降落"], ["保留", "减肥"]]
    assert ask(shipped("bert"), text, options).answer == 1


def test_judge_refuses_a_place_outside_the_text(model):
    with pytest.raises(ValueError, match="not the place of an idiom"):
        model.judge([("太短", 1, 5)])


def test_a_description_finds_the_idioms_that_mean_it(model):
    found = model.describe("形容吃东西又猛又急", 5)
    probabilities = [suggestion["probability"] for suggestion in found]
    assert "狼吞虎咽" in [suggestion["idiom"] for suggestion in found]
    assert probabilities == sorted(probabilities, reverse=True)
    assert len(found) == 5


def test_an_empty_description_finds_nothing_and_a_long_one_is_cut(model):
    assert model.describe(" ", 5) == model.describe("高兴", 0) == []
    assert len(model.describe("高兴😀" * 1000, 3)) == 3


def test_nothing_asked_gives_nothing(model):
    assert model.predict([]) == model.judge([]) == []


def test_problems_of_all_shapes_come_back_in_order(model):
    cloze = parse_problem({"text": HUNGRY, "options": OPTIONS})
    opened, checked, chosen = model.predict([Cloze(HUNGRY), Coherence((RIGHT, WRONG)), cloze])
    assert (len(opened.top), checked.answer, chosen.answer) == (1, 0, 1)
