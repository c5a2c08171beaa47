"""Faults in the bundled content that no single field shows."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from difflib import SequenceMatcher

from quiz.idioms.content import IdiomContent, Misuse
from quiz.idioms.corrections import read_corrections
from quiz.idioms.lists import BundledList
from quiz.idioms.loading import Fields
from quiz.idioms.models import SHORTEST_IDIOM
from quiz.problems.content import ProblemContent
from quiz.problems.keys import plain_characters
from recommender.problems import BLANK

MOST_ALIKE = 0.75


def faults(idioms: IdiomContent, problems: ProblemContent, dictionary: Mapping[str, Fields]) -> Iterator[str]:
    yield from _entry_faults(idioms, dictionary)
    yield from _cloze_faults(problems, idioms.variants)
    yield from _passage_faults(problems)
    yield from _repeated_sentences(idioms, problems)
    yield from _example_faults(idioms, problems, dictionary)
    yield from _translation_faults(problems)
    offered = {i for c in problems.clozes.values() for i in (c.answer, *c.confusable, *c.random)}
    offered |= {i for p in problems.passages.values() for words in (p.answer, *p.distractors) for i in words}
    offered |= {blank.accepted[0] for passage in problems.write_ins.values() for blank in passage.blanks}
    for idiom in sorted(offered):
        if len(idiom) >= SHORTEST_IDIOM and idiom not in dictionary and idiom not in idioms.variants:
            yield f"{idiom}: is an option but not in the dictionary"
    accepted = {i for cloze in problems.clozes.values() for i in cloze.also}
    accepted |= {
        i for passage in problems.write_ins.values() for blank in passage.blanks for i in blank.accepted
    }
    for idiom in sorted((offered | accepted) & read_corrections().misspellings.keys()):
        yield f"{idiom}: is an option or an accepted answer, but exams mark that spelling wrong"
    for idiom, entry in idioms.entries.items():
        if entry.level and idiom not in offered:
            yield f"{idiom}: is a core idiom but no problem's option"
    for idiom in sorted({idioms.variants.get(i, i) for i in offered | _named_in_feedback(idioms, problems)}):
        if idiom in dictionary and not dictionary[idiom]["english"]:
            yield f"{idiom}: is an option, an accepted answer or a near-synonym but has no English"


def _named_in_feedback(idioms: IdiomContent, problems: ProblemContent) -> set[str]:
    named = {idiom for cloze in problems.clozes.values() for idiom in cloze.also}
    named |= {
        i for passage in problems.write_ins.values() for blank in passage.blanks for i in blank.accepted
    }
    named |= {idiom for group in problems.groups.values() for idiom in group.idioms}
    named |= {idiom for group in idioms.confusables.values() for idiom in group.members}
    return named | {synonym.idiom for entry in idioms.entries.values() for synonym in entry.synonyms}


def list_faults(lists: Mapping[str, BundledList], dictionary: Collection[str]) -> Iterator[str]:
    for slug, bundled in lists.items():
        for idiom, count in Counter(bundled.idioms).items():
            if idiom not in dictionary:
                yield f"{slug}: {idiom} is not in the dictionary"
            if count > 1:
                yield f"{slug}: {idiom} is a duplicate"


def _entry_faults(idioms: IdiomContent, dictionary: Collection[str]) -> Iterator[str]:
    for idiom in (*idioms.stories, *idioms.misuses, *idioms.variants.values()):
        if idiom not in dictionary:
            yield f"{idiom}: has a story, a misuse or a variant but is not in the dictionary"
    for slug, group in idioms.confusables.items():
        yield from (
            f"{slug}: {idiom} is not in the dictionary" for idiom in group.members if idiom not in dictionary
        )
    for idiom, entry in idioms.entries.items():
        if len(entry.pinyin.replace("，", " ").split()) != len(plain_characters(idiom)):
            yield f"{idiom}: the pinyin does not have one syllable for each character"
    for idiom, misuse in idioms.misuses.items():
        if any(sentence.count(idiom) != 1 for sentence in _sentences(misuse)):
            yield f"{idiom}: each right and wrong sentence must hold the idiom once"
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
        if set(cloze.rivals) != set(cloze.confusable):
            yield f"{slug}: needs a reason for each confusable option, and for no other"


def _passage_faults(problems: ProblemContent) -> Iterator[str]:
    for slug, write_in in problems.write_ins.items():
        if any(idiom in write_in.text for blank in write_in.blanks for idiom in blank.accepted):
            yield f"{slug}: the answer appears in its own sentence"
    for slug, passage in problems.passages.items():
        for blank, key, *others in zip(passage.blanks, passage.answer, *passage.distractors, strict=False):
            if sorted([*blank.rivals, *blank.fits]) != sorted(set(others) - {key}):
                yield f"{slug}: needs a reason for each rival of {key}, and for no other"
        for words in passage.distractors:
            if not any(word in blank.rivals for word, blank in zip(words, passage.blanks, strict=False)):
                yield f"{slug}: {' '.join(words)} fails at no blank"
        if any(idiom in passage.text for idiom in passage.answer):
            yield f"{slug}: the answer appears in its own sentence"
        if len({tuple(option) for option in (passage.answer, *passage.distractors)}) != 4:
            yield f"{slug}: an option is a duplicate"


def _example_faults(
    idioms: IdiomContent, problems: ProblemContent, dictionary: Collection[str]
) -> Iterator[str]:
    """A card shows the example just before the idiom is asked, so it must not give a key away."""
    asked: dict[str, list[str]] = {}
    for cloze in problems.clozes.values():
        asked.setdefault(cloze.answer, []).append(cloze.text)
    for idiom, misuse in idioms.misuses.items():
        asked.setdefault(idiom, []).extend([misuse.asked.right.text, misuse.asked.wrong.text])
    for idiom, entry in idioms.entries.items():
        if entry.level and idiom not in idioms.examples:
            yield f"{idiom}: is a core idiom but has no example"
    for idiom, example in idioms.examples.items():
        if idiom not in dictionary:
            yield f"{idiom}: has an example but is not in the dictionary"
        if example.zh.count(idiom) != 1:
            yield f"{idiom}: the example must hold the idiom once"
        if not _is_english(example.en):
            yield f"{idiom}: the example's translation is not in English"
        if any(_likeness(example.zh, text, idiom) > MOST_ALIKE for text in asked.get(idiom, [])):
            yield f"{idiom}: the example is, or is nearly, one of its quiz sentences"


def _likeness(one: str, other: str, idiom: str) -> float:
    """From 0 to 1, of what stands around the idiom."""
    first, second = (plain_characters(text.replace(idiom, "").replace(BLANK, "")) for text in (one, other))
    return SequenceMatcher(None, first, second, autojunk=False).ratio()


def _translation_faults(problems: ProblemContent) -> Iterator[str]:
    for slug, english in problems.translations.items():
        if slug not in problems.clozes:
            yield f"{slug}: has a translation but is no cloze's id"
        if BLANK in english or not _is_english(english):
            yield f"{slug}: the translation must be in English, with the blank filled"


def _is_english(text: str) -> bool:
    """It may quote a few characters."""
    return 2 * sum(map(str.isascii, text)) > len(text)


def _repeated_sentences(idioms: IdiomContent, problems: ProblemContent) -> Iterator[str]:
    texts = [cloze.text for cloze in problems.clozes.values()]
    texts += [passage.text for passage in problems.passages.values()]
    texts += [passage.text for passage in problems.write_ins.values()]
    texts += [s.replace(i, BLANK) for i, misuse in idioms.misuses.items() for s in _sentences(misuse)]
    for text, count in Counter(map(plain_characters, texts)).items():
        if count > 1:
            yield f"{text}: the sentence is a duplicate"


def _sentences(misuse: Misuse) -> list[str]:
    return [misuse.right, misuse.wrong, misuse.asked.right.text, misuse.asked.wrong.text]
