from datetime import datetime
from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from quiz.idioms.models import Idiom, Level, MisuseKind, OriginKind
from quiz.problems.models import Prediction, Problem, ProblemSet, Question
from quiz.problems.reasons import Reason


class Mode(models.TextChoices):
    RANDOM = "random", _("Cloze")
    CONFUSABLE = "confusable", _("Cloze with confusable options")
    PASSAGE = "passage", _("Exam passage")
    TYPED = "typed", _("Write the idiom in")
    WRITTEN = "written", _("Gaokao write-in passage")
    COHERENCE = "coherence", _("Coherence")
    COMBINATION = "combination", _("Three of six sentences")


class Source(models.TextChoices):
    BANK = "bank", _("All idioms")
    LIST = "list", _("My list")
    REVIEW = "review", _("Review")
    GROUP = "group", _("Drill")
    SET = "set", _("Problem set")
    TODAY = "today", _("Today")
    PLACEMENT = "placement", _("Placement round")
    MOCK = "mock", _("Mock paper")


class Exam(models.TextChoices):
    CIVIL_SERVICE = "civil", _("Civil-service exam")
    GAOKAO = "gaokao", _("Gaokao")
    ZHONGKAO = "zhongkao", _("Zhongkao")


class Round(models.Model):
    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="rounds")
    mode = models.CharField(max_length=12, choices=Mode)
    source = models.CharField(max_length=12, choices=Source, default=Source.BANK)
    # No level means that it follows how the learner is doing.
    level = models.PositiveSmallIntegerField(choices=Level, null=True, blank=True)
    origin_kind = models.CharField(max_length=12, choices=OriginKind, blank=True)
    started_at = models.DateTimeField()
    # What a drill, a set's round, a mock paper or a list's round is about. A lesson's `idioms` are its cards.
    idioms = models.CharField(max_length=200, blank=True)
    problem_set = models.ForeignKey(ProblemSet, models.SET_NULL, null=True, blank=True, related_name="+")
    exam = models.CharField(max_length=12, choices=Exam, blank=True)
    study_list = models.SlugField(blank=True, db_index=False)
    # A lesson shows its cards after this many questions.
    reviews = models.PositiveSmallIntegerField(default=0)
    cards_seen = models.PositiveSmallIntegerField(default=0)
    # The learner does not want to be reminded to finish it.
    is_put_away = models.BooleanField(default=False)

    def __str__(self) -> str:
        is_one_kind = self.source in (Source.BANK, Source.LIST)
        return str(Mode(self.mode).label if is_one_kind else Source(self.source).label)

    def get_absolute_url(self) -> str:
        return reverse("practice:round", args=[self.pk])

    @property
    def cards(self) -> list[str]:
        return self.idioms.split() if self.source == Source.TODAY else []

    def card_url_before(self, number: int) -> str | None:
        """The card that the learner has still to see before this step, if there is one."""
        if number > self.reviews and self.cards_seen < len(self.cards):
            return reverse("practice:card", args=[self.pk, self.cards_seen + 1])
        return None


class Step(models.Model):
    """One question of a round, fixed with its key when the round starts."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveSmallIntegerField()
    # Empty for a kind of question that the bank does not have.
    mode = models.CharField(max_length=12, choices=Mode)
    problem = models.ForeignKey(Problem, models.SET_NULL, null=True, related_name="+")
    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    key = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("round", "number", name="one_step_per_number")]

    def __str__(self) -> str:
        return f"{self.round_id}/{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("practice:step", args=[self.round_id, self.number])

    @property
    def is_review(self) -> bool:
        return self.number <= self.round.reviews

    @property
    def is_from_bank(self) -> bool:
        return self.problem is not None and self.problem.problem_set_id is None

    @cached_property
    def explained_by(self) -> Problem | None:
        return self.problem if self.problem and self.problem.explains(self.question) else None

    @property
    def reasons(self) -> list[Reason]:
        return self.explained_by.reasons if self.explained_by else []


class Answer(models.Model):
    """What a learner and the system chose. Every score derives from it.

    Only `is_first` and `is_disputed` ever change, and they say whether it counts.
    """

    step = models.OneToOneField(Step, models.CASCADE, related_name="answer")
    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="answers")
    choice = models.JSONField()
    prediction = models.ForeignKey(Prediction, models.PROTECT, related_name="+", db_index=False)
    answered_at = models.DateTimeField()
    correct = models.BooleanField()
    system_correct = models.BooleanField()
    # The learner had not answered this problem of the bank before, in any mode. Only these are compared.
    is_first = models.BooleanField()
    # The learner holds that what they typed fits too. The answer then counts for neither side.
    is_disputed = models.BooleanField(default=False)
    # Blanks that are written in are marked one by one, and each counts as a question. None if there is one.
    blanks = models.PositiveSmallIntegerField(null=True)
    blanks_correct = models.PositiveSmallIntegerField(null=True)
    system_blanks_correct = models.PositiveSmallIntegerField(null=True)

    # Copied when answering, so that a later edit of the problem moves no score.
    problem = models.ForeignKey(Problem, models.SET_NULL, null=True, related_name="+")
    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    mode = models.CharField(max_length=12, choices=Mode)
    level = models.PositiveSmallIntegerField(choices=Level, null=True)
    misuse_kind = models.CharField(max_length=12, choices=MisuseKind, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "learner", "problem", condition=models.Q(is_first=True), name="one_first_attempt"
            )
        ]

    def __str__(self) -> str:
        return f"{self.learner_id}: {self.choice}"

    @property
    def points(self) -> tuple[int, int, int]:
        """How many there were to get, the learner's, and the system's."""
        if self.blanks is None:
            return 1, int(self.correct), int(self.system_correct)
        return self.blanks, self.blanks_correct or 0, self.system_blanks_correct or 0


class Tally(models.Model):
    """The sums of all first attempts at a question, kept so that no page has to read every answer."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="tally")
    mode = models.CharField(max_length=12, choices=Mode)
    answers = models.IntegerField(default=0)
    correct = models.IntegerField(default=0)
    system_correct = models.IntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.correct}/{self.answers}"


class Memory(models.Model):
    """A learner's record with one idiom. Once it has been missed, it is in the mistake notebook."""

    learner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="memories", db_index=False
    )
    idiom = models.ForeignKey(Idiom, models.CASCADE, related_name="+")
    hits = models.PositiveIntegerField(default=0)
    misses = models.PositiveIntegerField(default=0)
    in_list = models.BooleanField(default=False)
    # A lesson has shown its card.
    is_taught = models.BooleanField(default=False)
    # An fsrs card, with two of its fields repeated for queries.
    card = models.JSONField(null=True)
    due = models.DateTimeField(null=True)
    stability = models.FloatField(default=0)
    # The card before its last review, so that a disputed answer can be taken back.
    earlier_card = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("learner", "idiom", name="one_memory_per_idiom")]

    def __str__(self) -> str:
        return str(self.idiom)


class Sitting(models.Model):
    """A mock paper's clock, and the choices that become answers when it is handed in."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="sitting")
    ends_at = models.DateTimeField()
    handed_in_at = models.DateTimeField(null=True)
    # Both by the step's number.
    choices = models.JSONField(default=dict)
    seconds = models.JSONField(default=dict)
    # The step on the learner's screen, if any, and since when.
    open_number = models.PositiveSmallIntegerField(null=True)
    opened_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.round)

    def is_running(self, now: datetime) -> bool:
        return self.handed_in_at is None and now < self.ends_at


class Plan(models.Model):
    """The exam that a learner is studying for."""

    learner = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="plan")
    exam = models.CharField(_("Exam to prepare for"), max_length=12, choices=Exam, default=Exam.CIVIL_SERVICE)
    date = models.DateField(_("Date of the exam"))

    def __str__(self) -> str:
        return str(self.get_exam_display())


class Goal(models.Model):
    """The list from which a learner's lessons take their new idioms."""

    learner = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="goal")
    # A key of `study_lists`.
    study_list = models.SlugField(db_index=False)

    def __str__(self) -> str:
        return self.study_list


class Report(models.Model):
    """A learner's word that a question is faulty."""

    class Reason(models.TextChoices):
        KEY = "key", _("The key is wrong")
        AMBIGUOUS = "ambiguous", _("Another answer also fits")
        TEXT = "text", _("A mistake in the text or the pinyin")
        OTHER = "other", _("Something else")

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="reports")
    problem = models.ForeignKey(Problem, models.SET_NULL, null=True, related_name="+")
    question = models.ForeignKey(Question, models.PROTECT, related_name="+")
    reason = models.CharField(_("What is wrong?"), max_length=12, choices=Reason, default=Reason.AMBIGUOUS)
    comment = models.CharField(_("Comment"), max_length=500, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    is_resolved = models.BooleanField(_("resolved"), default=False)

    class Meta:
        verbose_name = _("question report")
        verbose_name_plural = _("question reports")
        constraints = [models.UniqueConstraint("learner", "question", name="one_report_per_question")]

    def __str__(self) -> str:
        return str(self.get_reason_display())
