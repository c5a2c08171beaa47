import hashlib
import json
import random
from functools import cached_property
from typing import Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from quiz.compatibility.finder import names_moved_from
from quiz.idioms.bundled import Bundled
from quiz.idioms.models import Level, MisuseKind
from quiz.problems.forms import Form, Shape, draft_form, form_of, parse_shape
from quiz.problems.keys import NO_CHOICE, Choice, Key, is_correct
from recommender.problems import MAX_IDIOM_LENGTH, Cloze, ProblemError

__getattr__ = names_moved_from(__name__)


class Kind(models.TextChoices):
    CLOZE = "cloze", _("One blank")
    PASSAGE = "passage", _("Exam passage")
    WRITTEN = "written", _("Write the idiom in")
    COHERENCE = "coherence", _("One of several sentences")
    COMBINATION = "combination", _("Three of six sentences")
    PLAIN = "plain", _("Plain question")

    @classmethod
    def of(cls, shape: Shape) -> "Kind":
        return cls(form_of(shape).kind)


class ProblemSet(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="problem_sets")
    title = models.CharField(_("title"), max_length=200)
    is_shared = models.BooleanField(_("shared"), default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("problem set")
        verbose_name_plural = _("problem sets")

    def __str__(self) -> str:
        return self.title


class ProblemQuerySet(models.QuerySet["Problem"]):
    def bank(self) -> "ProblemQuerySet":
        """The problems that any learner may be asked."""
        return self.filter(problem_set=None, is_retired=False, key__isnull=False)


class Problem(Bundled):
    """An editable problem with its key, in the bank or in a teacher's set."""

    slug = models.CharField(max_length=60, unique=True, null=True, editable=False)  # noqa: DJ001
    problem_set = models.ForeignKey(
        ProblemSet, models.CASCADE, related_name="problems", null=True, blank=True
    )
    position = models.PositiveIntegerField(default=0)
    content = models.JSONField(_("content"))
    key = models.JSONField(_("key"), null=True, blank=True)
    explanation = models.TextField(_("explanation"), blank=True)
    explanation_en = models.TextField(_("explanation in English"), blank=True)
    translation = models.TextField(_("English translation"), blank=True)
    # The explanation in parts: a `Reason` for each blank or sentence, or none.
    reasons = models.JSONField(default=list, editable=False)
    level = models.PositiveSmallIntegerField(_("level"), choices=Level, null=True, blank=True)
    misuse_kind = models.CharField(_("kind of misuse"), max_length=12, choices=MisuseKind, blank=True)
    is_retired = models.BooleanField(_("retired"), default=False)

    # With these a one-blank cloze can also be played with unrelated options, or typed.
    random_distractors = models.JSONField(_("random distractors"), default=list, blank=True)
    also_accepted = models.JSONField(_("also accepted when typed"), default=list, blank=True)

    # Derived from the content and the key, for choosing problems.
    kind = models.CharField(_("kind"), max_length=12, choices=Kind, editable=False)
    idiom = models.CharField(_("idiom"), max_length=MAX_IDIOM_LENGTH, editable=False, db_index=True)

    objects = ProblemQuerySet.as_manager()

    class Meta:
        verbose_name = _("problem")
        verbose_name_plural = _("problems")
        indexes = [models.Index(fields=["problem_set", "kind", "level"])]

    def __str__(self) -> str:
        return draft_form(self.content).texts[0][:40]

    def save(self, *args, **kwargs) -> None:  # type: ignore[no-untyped-def]
        self.derive()
        super().save(*args, **kwargs)

    def derive(self) -> None:
        """Fill the derived fields. `save` does so; call it before `bulk_create`."""
        form = self.form
        self.kind = form.kind
        self.idiom = "" if self.key is None else next(iter(form.chosen_idioms(self.key)), "")

    def clean(self) -> None:
        if self.content is None:
            return
        try:
            form = self.form
        except ProblemError as error:
            raise ValidationError(str(error)) from error
        if self.key is not None and not form.key_fits(self.key):
            raise ValidationError(_("The key does not match the options or the blanks."))

    @property
    def shape(self) -> Shape:
        return parse_shape(self.content)

    @property
    def form(self) -> Form:
        return form_of(self.shape)

    def explains(self, question: "Question") -> bool:
        """False for a question that was asked before the problem's text changed."""
        return draft_form(self.content).texts == question.form.texts

    def shapes_asked(self) -> list[Shape]:
        """Every way in which a round may ask it."""
        if self.kind != Kind.CLOZE:
            return [self.shape]
        return [self.shape, self.with_random_options()[0], self.without_options()[0]]

    def with_random_options(self) -> tuple[Shape, Key]:
        if not self.random_distractors:
            return self.shape, self.key
        options = shuffled([self.idiom, *self.random_distractors], seed=self.content["text"])
        return Cloze(self.content["text"], tuple((o,) for o in options)), options.index(self.idiom)

    def without_options(self) -> tuple[Shape, Key]:
        return Cloze(self.content["text"]), [[self.idiom, *self.also_accepted]]


class Preview(models.Model):
    """An import that its teacher is still looking over."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    title = models.CharField(max_length=200)
    skipped = models.JSONField(default=list)
    # Kept after saving, so that a second click on Save leads to the same set.
    saved_as = models.ForeignKey(ProblemSet, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title


class PreviewItem(models.Model):
    """The fields of an `importing.Draft`, which need not be a whole problem yet."""

    preview = models.ForeignKey(Preview, models.CASCADE, related_name="items")
    draft_fields = models.JSONField()
    is_left_out = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.draft_fields["where"]


class Question(models.Model):
    """A problem exactly as it was shown, without its key. It never changes."""

    digest = models.CharField(primary_key=True, max_length=32)
    content = models.JSONField()

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def of(cls, shape: Shape) -> "Question":
        content = shape.to_json()
        return cls(hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32], content)

    @cached_property
    def shape(self) -> Shape:
        return parse_shape(self.content)

    @cached_property
    def form(self) -> Form:
        return form_of(self.shape)


class Prediction(models.Model):
    """What one version of a model made of a question. It never changes."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="predictions", db_index=False)
    model_version = models.CharField(max_length=60)
    choice: Choice = models.JSONField()  # type: ignore[assignment]
    # The fields of `recommender.interface.Prediction`.
    details = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("question", "model_version", name="one_prediction_per_model")]

    def __str__(self) -> str:
        return f"{self.model_version}: {self.choice}"

    @property
    def abstains(self) -> bool:
        return self.choice == NO_CHOICE

    def mark(self, key: Key) -> bool | None:
        """Whether the system is right; None where it has no way to answer."""
        return None if self.abstains else is_correct(key, self.choice)


class ProblemCopy(models.Model):
    """A problem as it stood when it was put to a class. Later edits to the problem do not reach it."""

    number = models.PositiveSmallIntegerField()
    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    key = models.JSONField()
    explanation = models.TextField(blank=True)
    explanation_en = models.TextField(blank=True)
    reasons = models.JSONField(default=list)
    # Set once, when the system has answered. A later model does not replace it.
    prediction = models.ForeignKey(Prediction, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        abstract = True

    @classmethod
    def of(cls, problem: Problem, question: Question, number: int, **own_fields: object) -> Self:
        """Not saved yet."""
        return cls(
            number=number,
            question=question,
            key=problem.key,
            explanation=problem.explanation,
            explanation_en=problem.explanation_en,
            reasons=problem.reasons,
            **own_fields,
        )

    def explain(self, explanation: str, explanation_en: str, **own_fields: object) -> None:
        """The teacher's words replace the reasons that the problem came with."""
        type(self)._default_manager.filter(pk=self.pk).update(
            explanation=explanation, explanation_en=explanation_en, reasons=[], **own_fields
        )


class ContentVersion(models.Model):
    """The digest of the bundled content that the database holds."""

    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.digest


def shuffled(items: list, seed: str) -> list:
    """The same order each time, so that a problem stays one question with one stored prediction."""
    return random.Random(seed).sample(items, len(items))
