"""The lists that a learner can study: the levels, HSK, each exam, the themes, and their own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from django.urls import reverse
from django.utils.translation import gettext as _

from quiz.accounts.models import User
from quiz.idioms.display import in_reader_script, reader_wants_english
from quiz.idioms.lists import bundled_lists
from quiz.idioms.models import Idiom, Level
from quiz.idioms.queries import entries_for
from quiz.practice.models import Exam, Memory
from quiz.practice.plans import exam_idioms

OWN = "mine"


@dataclass(frozen=True)
class StudyList:
    slug: str
    # "level", "syllabus", "theme" or "own".
    kind: str
    title: str
    # Gives the idioms in the order in which they are taught.
    read: Callable[[], list[str]]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        if self.slug == OWN:
            return reverse("practice:list")
        return reverse("practice:study_list", args=[self.slug])

    @cached_property
    def texts(self) -> list[str]:
        return self.read()


@dataclass(frozen=True)
class Standing:
    """How far a learner has come in a list."""

    study_list: StudyList
    unmet: list[str]

    @property
    def size(self) -> int:
        return len(self.study_list.texts)

    @property
    def met(self) -> int:
        return self.size - len(self.unmet)


def study_lists(learner: User | None) -> dict[str, StudyList]:
    """By slug. No idioms are read until they are asked for."""
    lists = [StudyList(level_slug(v), "level", str(v.label), partial(_of_level, v)) for v in Level]
    for slug, bundled in bundled_lists().items():
        title = bundled.en if reader_wants_english() else in_reader_script(bundled.zh)
        lists.append(StudyList(slug, bundled.kind, title, bundled.idioms.copy))
    lists += [StudyList(exam.value, "syllabus", str(exam.label), partial(exam_idioms, exam)) for exam in Exam]
    lists.append(StudyList(OWN, "own", _("My list"), partial(_own, learner)))
    return {study_list.slug: study_list for study_list in lists}


def level_slug(level: int) -> str:
    return f"level-{level}"


def standings(learner: User | None, lists: list[StudyList]) -> list[Standing]:
    memories = Memory.objects.filter(learner=learner, due__isnull=False)
    met = set(memories.values_list("idiom__text", flat=True)) if learner else set()
    return [Standing(each, [text for text in each.texts if text not in met]) for each in lists]


def entries_in_order(texts: list[str]) -> list[Idiom]:
    entries = entries_for(texts)
    return list(dict.fromkeys(entries[text] for text in texts if text in entries))


def _of_level(level: Level) -> list[str]:
    idioms = Idiom.objects.filter(level=level).order_by("-frequency", "text")
    return list(idioms.values_list("text", flat=True))


def _own(learner: User | None) -> list[str]:
    memories = Memory.objects.filter(learner=learner, in_list=True).order_by("pk")
    return list(memories.values_list("idiom__text", flat=True))
