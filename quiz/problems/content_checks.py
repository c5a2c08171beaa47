"""Faults in the bundled content that no single field shows."""

from collections import Counter
from collections.abc import Collection, Iterator

from quiz.idioms.content import IdiomContent
from quiz.problems.content import ProblemContent
from quiz.problems.keys import plain_characters
from recommender.problems import BLANK


def faults(idioms: IdiomContent, problems: ProblemContent, dictionary: Collection[str]) -> Iterator[str]:
    yield from _entry_faults(idioms, dictionary)
    yield from _cloze_faults(problems, idioms.variants)
    yield from _repeated_sentences(idioms, problems)
    offered = {i for c in problems.clozes.values() for i in (c.answer, *c.confusable, *c.random)}
    offered |= {
        i for p in problems.passages.values() for option in (p.answer, *p.distractors) for i in option
    }
    for idiom in sorted(offered):
        if idiom not in dictionary and idiom not in idioms.variants:
            yield f"{idiom}: is an option but not in the dictionary"


def _entry_faults(idioms: IdiomContent, dictionary: Collection[str]) -> Iterator[str]:
    for idiom in (*idioms.stories, *idioms.misuses, *idioms.variants.values()):
        if idiom not in dictionary:
            yield f"{idiom}: has a story, a misuse or a variant but is not in the dictionary"
    for idiom, entry in idioms.entries.items():
        if len(entry.pinyin.replace("，", " ").split()) != len(plain_characters(idiom)):
            yield f"{idiom}: the pinyin does not have one syllable for each character"
    for idiom, misuse in idioms.misuses.items():
        if misuse.right.count(idiom) != 1 or misuse.wrong.count(idiom) != 1:
            yield f"{idiom}: the right and the wrong sentence must each hold the idiom once"
    for variant, usual in idioms.variants.items():
        if usual in idioms.variants:
            yield f"{variant}: its usual spelling {usual} is itself a variant"


def _cloze_faults(problems: ProblemContent, variants: dict[str, str]) -> Iterator[str]:
    for slug, cloze in problems.clozes.items():
        options = [variants.get(i, i) for i in (cloze.answer, *cloze.confusable, *cloze.random)]
        if cloze.answer in cloze.text:
            yield f"{slug}: the answer appears in its own sentence"
        if len(cloze.random) != 3:
            yield f"{slug}: needs three random distractors"
        if len(set(options)) != len(options):
            yield f"{slug}: an option is a duplicate"
        if set(options[1:]) & {variants.get(i, i) for i in cloze.also}:
            yield f"{slug}: a distractor is also an accepted answer"
    for slug, passage in problems.passages.items():
        if any(idiom in passage.text for idiom in passage.answer):
            yield f"{slug}: the answer appears in its own sentence"
        if len({tuple(option) for option in (passage.answer, *passage.distractors)}) != 4:
            yield f"{slug}: an option is a duplicate"


def _repeated_sentences(idioms: IdiomContent, problems: ProblemContent) -> Iterator[str]:
    texts = [cloze.text for cloze in problems.clozes.values()]
    texts += [passage.text for passage in problems.passages.values()]
    texts += [
        s.replace(i, BLANK) for i, misuse in idioms.misuses.items() for s in (misuse.right, misuse.wrong)
    ]
    for text, count in Counter(map(plain_characters, texts)).items():
        if count > 1:
            yield f"{text}: the sentence is a duplicate"
