"""Learners compete against the recommender, so it must not be trained on near-copies of what it is asked."""

import re
from collections import defaultdict
from pathlib import Path

import recommender
from quiz.idioms.content import read_idiom_content
from quiz.problems.content import read_problem_content
from recommender.datafiles import read_uses
from recommender.problems import BLANK

CORPUS = Path(recommender.__file__).parent / "corpus"
NEAR_COPY_SHARE = 0.45
FEWEST_SHARED = 6


def bigrams(text, idiom):
    letters = "".join(filter(str.isalpha, text.replace(idiom, "")))
    return {letters[start : start + 2] for start in range(len(letters) - 1)}


def is_near_copy(one, other, idiom):
    first, second = bigrams(one, idiom), bigrams(other, idiom)
    return len(first & second) >= max(FEWEST_SHARED, NEAR_COPY_SHARE * min(len(first), len(second)))


def asked_sentences():
    problems = read_problem_content()
    yield from ((cloze.answer, cloze.text) for cloze in problems.clozes.values())
    for idiom, misuse in read_idiom_content().misuses.items():
        yield from ((idiom, use.text) for use in (misuse.asked.right, misuse.asked.wrong))
    passages = [(p.text, [[idiom] for idiom in p.answer]) for p in problems.passages.values()]
    passages += [(p.text, [blank.accepted for blank in p.blanks]) for p in problems.write_ins.values()]
    for text, keys in passages:
        by_blank = [s for s in re.split("(?<=[。！？])", text) for _ in range(s.count(BLANK))]
        for sentence, idioms in zip(by_blank, keys, strict=True):
            yield from ((idiom, sentence) for idiom in idioms)


def test_a_reworded_sentence_is_a_near_copy_and_another_situation_is_not():
    trained = "国际油价大幅上涨，燃料成本很高的航空公司首当其冲，利润明显下滑。"
    assert is_near_copy("国际油价大幅上涨，航空公司____。", trained, "首当其冲")
    assert not is_near_copy("台风登陆时，地势低洼的渔村____。", trained, "首当其冲")


def test_no_asked_sentence_has_a_near_copy_in_the_training_corpus():
    trained = defaultdict(list)
    for path in CORPUS.glob("*.jsonl"):
        for use in read_uses(path):
            trained[use.idiom].append(use.text)
    pairs = [(asked, text, idiom) for idiom, asked in asked_sentences() for text in trained[idiom]]
    assert len(pairs) > 1000
    assert [pair for pair in pairs if is_near_copy(*pair)] == []
