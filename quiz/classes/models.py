import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from quiz.classes.limits import MAX_MINUTES, MAX_NAME_LENGTH
from quiz.problems.models import Prediction, ProblemSet, Question

# Nothing that can be misread from a blackboard: no 0 and O, 1 and I, 2 and Z, 5 and S, or 8 and B.
CODE_ALPHABET = "ACDEFGHJKMNPQRTUVWXY34679"
CODE_LENGTH = 8


def new_join_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _position in range(CODE_LENGTH))


class Classroom(models.Model):
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="classrooms")
    name = models.CharField(_("Name of the class"), max_length=100)
    join_code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_join_code, editable=False)
    is_joinable = models.BooleanField(_("Pupils may join with the code"), default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("class")
        verbose_name_plural = _("classes")
        constraints = [models.UniqueConstraint("teacher", "name", name="one_class_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("classes:classroom", args=[self.pk])

    @property
    def spaced_code(self) -> str:
        return f"{self.join_code[:4]} {self.join_code[4:]}"


class Member(models.Model):
    """A pupil's place in a class, under the name by which its teacher knows them."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="members", db_index=False)
    pupil = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    name = models.CharField(_("Name"), max_length=MAX_NAME_LENGTH)

    class Meta:
        # The order of the roster, which is the order of the teacher's own lists.
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("classroom", "pupil", name="one_place_per_pupil"),
            models.UniqueConstraint("classroom", "name", name="one_pupil_per_name"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("classes:pupil", args=[self.pk])


class IssuedLogin(models.Model):
    """An account that a teacher made from a roster. Only that teacher may reset its password."""

    pupil = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="issued_login")
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="issued_logins")
    # The form that made it and its place there, so that sending the form twice makes no second account.
    form_token = models.UUIDField()
    position = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("form_token", "position", name="one_login_per_roster_line")]

    def __str__(self) -> str:
        return str(self.pupil_id)


class WrongCode(models.Model):
    """A recent try at a join code that opened no class."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    address = models.CharField(max_length=64)
    tried_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.address


class Mode(models.TextChoices):
    PRACTICE = "practice", _("Practice")
    EXAM = "exam", _("Examination")


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def sealed(self, now: datetime) -> "AssignmentQuerySet":
        """The exams whose results are not released."""
        exams = self.filter(mode=Mode.EXAM, released_at=None)
        return exams.filter(Q(releases_at_deadline=False) | Q(deadline__gt=now))

    def locked(self, pk: int) -> "Assignment":
        """A fresh copy. All writes to an assignment and its attempts take turns on this one lock."""
        return self.select_for_update(no_key=True).get(pk=pk)


class Assignment(models.Model):
    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="assignments")
    # Where the items were copied from.
    problem_set = models.ForeignKey(ProblemSet, models.SET_NULL, null=True, related_name="+")
    title = models.CharField(_("Title"), max_length=200)
    mode = models.CharField(_("Mode"), max_length=12, choices=Mode, default=Mode.PRACTICE)
    question_count = models.PositiveSmallIntegerField()
    time_zone = models.CharField(_("Time zone"), max_length=64)
    opens_at = models.DateTimeField(_("Opens"))
    deadline = models.DateTimeField(_("Deadline"), null=True, blank=True)
    minutes = models.PositiveSmallIntegerField(
        _("Time limit in minutes"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_MINUTES)],
    )
    shuffles = models.BooleanField(_("Shuffle the questions and their options"), default=True)
    releases_at_deadline = models.BooleanField(_("Release the results at the deadline"), default=True)
    # Set when the teacher releases the results by hand.
    released_at = models.DateTimeField(null=True, blank=True)
    form_token = models.UUIDField(unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        verbose_name = _("assignment")
        verbose_name_plural = _("assignments")
        constraints = [
            models.CheckConstraint(
                condition=~Q(mode=Mode.EXAM, deadline__isnull=True), name="an_exam_has_a_deadline"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("classes:assignment", args=[self.pk])

    @property
    def is_exam(self) -> bool:
        return self.mode == Mode.EXAM

    def is_overdue(self, now: datetime) -> bool:
        return self.deadline is not None and self.deadline <= now

    def is_open(self, now: datetime) -> bool:
        return self.opens_at <= now and not self.is_overdue(now) and self.released_at is None

    def is_sealed(self, now: datetime) -> bool:
        """Whether keys, marks and the system's answers are still hidden from the pupils."""
        released = self.released_at is not None or (self.releases_at_deadline and self.is_overdue(now))
        return self.is_exam and not released

    def end_of_attempt(self, started_at: datetime) -> datetime | None:
        timer = started_at + timedelta(minutes=self.minutes) if self.minutes else None
        return min(filter(None, [timer, self.deadline, self.released_at]), default=None)


class Item(models.Model):
    """One question of an assignment, copied with its key when the assignment was set."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="items", db_index=False)
    number = models.PositiveSmallIntegerField()
    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    key = models.JSONField()
    first_key = models.JSONField()
    explanation = models.TextField(blank=True)
    explanation_en = models.TextField(blank=True)
    reasons = models.JSONField(default=list)
    # Set once, when the system has answered. A later model does not replace it.
    prediction = models.ForeignKey(Prediction, models.PROTECT, null=True, related_name="+", db_index=False)
    # None until then, and where the system has no way to answer.
    system_correct = models.BooleanField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("assignment", "number", name="one_item_per_number")]

    def __str__(self) -> str:
        return f"{self.assignment_id}/{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("classes:item", args=[self.assignment_id, self.number])


class Attempt(models.Model):
    """A pupil's one go at an assignment. It ends by the clock, so nothing has to close it."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="attempts", db_index=False)
    pupil = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="attempts")
    # The paper as this pupil sees it: for each question, the item's number and its options' own indexes.
    layout = models.JSONField()
    started_at = models.DateTimeField()
    submitted_at = models.DateTimeField(null=True)
    # False while the pupil's mistake notebook lacks these answers, or has them under a corrected key.
    is_noted = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "pupil", name="one_attempt_per_pupil")]

    def __str__(self) -> str:
        return f"{self.assignment_id}: {self.pupil_id}"

    @property
    def ends_at(self) -> datetime | None:
        return self.assignment.end_of_attempt(self.started_at)

    def is_running(self, now: datetime) -> bool:
        end = self.ends_at
        return self.submitted_at is None and (end is None or now < end)


class Response(models.Model):
    """What a pupil chose, by the item's own indexes. Regrading changes the mark and never the choice."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="responses", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="responses")
    choice = models.JSONField()
    answered_at = models.DateTimeField()
    correct = models.BooleanField()
    # The key under which the mistake notebook holds this answer.
    noted_key = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("attempt", "item", name="one_response_per_item")]

    def __str__(self) -> str:
        return f"{self.attempt_id}: {self.choice}"
