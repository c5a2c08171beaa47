"""How a class did on one assignment. The number of queries does not depend on the class's size."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from quiz.classes.figures import ClassFigures, discrimination
from quiz.classes.models import Allowance, Assignment, Attempt, Item, Member, Response
from quiz.classes.regrading import typed_blanks
from quiz.problems.keys import Choice, accepted_among, standard_spellings
from quiz.problems.labels import letter


@dataclass
class Paper:
    """One pupil's answers, by the item's id."""

    member: Member
    attempt: Attempt | None
    is_finished: bool
    responses: dict[int, Response]
    allowance: Allowance | None = None

    @cached_property
    def score(self) -> int:
        return sum(response.points for response in self.responses.values())

    def has_right(self, item: Item) -> bool:
        return item.pk in self.responses and self.responses[item.pk].correct

    def parts_correct(self, item: Item) -> int:
        return self.responses[item.pk].parts_correct if item.pk in self.responses else 0

    def points(self, item: Item) -> int:
        return item.weight * self.parts_correct(item)


@dataclass
class Pick:
    """An option, or a typed answer in all its spellings, and who gave it."""

    label: str
    text: str
    correct: bool
    is_system: bool
    members: list[Member] = field(default_factory=list)
    # One of the typed answers, by which the teacher can accept it.
    response: Response | None = None


@dataclass
class Blank:
    """What was written in one of a question's several blanks."""

    number: int
    picks: list[Pick]
    share: float | None


@dataclass
class ItemReport:
    item: Item
    # Who has finished, or has answered this question in practice. An answer left out is wrong.
    papers: list[Paper]

    @property
    def share(self) -> float | None:
        correct = sum(paper.parts_correct(self.item) for paper in self.papers)
        return correct / (self.item.parts * len(self.papers)) if self.papers else None

    @cached_property
    def discrimination(self) -> float | None:
        finished = [paper for paper in self.papers if paper.is_finished]
        return discrimination([p.points(self.item) for p in finished], [p.score for p in finished])

    @property
    def unanswered(self) -> list[Member]:
        return [paper.member for paper in self.papers if self.item.pk not in paper.responses]

    @cached_property
    def picks(self) -> list[Pick]:
        """The options in order, or the typed answers from the commonest."""
        shape = self.item.question.shape
        picks = {str(index): self._pick(index, index == self.item.key) for index in range(shape.choice_count)}
        for paper in self.papers:
            if response := paper.responses.get(self.item.pk):
                choice = self._standard(response.choice)
                pick = picks.setdefault(str(choice), self._pick(choice, response.correct))
                pick.members.append(paper.member)
                if not shape.choice_count and any(response.choice):
                    pick.response = response
        return sorted(picks.values(), key=lambda pick: 0 if shape.choice_count else -len(pick.members))

    @cached_property
    def blanks(self) -> list[Blank]:
        """Empty unless several blanks are written in."""
        return [self._blank(index) for index in range(typed_blanks(self.item.key) or 0)]

    @cached_property
    def _spellings(self) -> dict[str, str]:
        choices = [p.responses[self.item.pk].choice for p in self.papers if self.item.pk in p.responses]
        if self.item.prediction:
            choices.append(self.item.prediction.choice)
        return standard_spellings({text for choice in choices for text in choice})

    def _standard(self, choice: Choice) -> Any:
        return [self._spellings[text] for text in choice] if choice and isinstance(choice, list) else choice

    def _blank(self, index: int) -> Blank:
        given = [(p.member, p.responses[self.item.pk]) for p in self.papers if self.item.pk in p.responses]
        right = accepted_among(self.item.key[index], {response.choice[index] for _, response in given})
        system = self._standard(self.item.prediction.choice) if self.item.prediction else []
        picks: dict[str, Pick] = {}
        for member, response in given:
            text, is_right = self._spellings[response.choice[index]], response.choice[index] in right
            pick = Pick("", text, is_right, text in system[index : index + 1], [], response if text else None)
            picks.setdefault(text, pick).members.append(member)
        correct = sum(len(pick.members) for pick in picks.values() if pick.correct)
        commonest = sorted(picks.values(), key=lambda pick: -len(pick.members))
        return Blank(index + 1, commonest, correct / len(self.papers) if self.papers else None)

    def _pick(self, choice: Choice, correct: bool) -> Pick:
        system = self.item.prediction
        return Pick(
            label=letter(choice) if isinstance(choice, int) else "",
            text=self.item.question.form.choice_text(choice).strip(),
            correct=correct,
            is_system=system is not None and self._standard(system.choice) == choice,
        )


@dataclass
class Report(ClassFigures):
    assignment: Assignment
    items: list[Item]
    papers: list[Paper]

    @cached_property
    def scores(self) -> list[int]:
        return [paper.score for paper in self.papers if paper.is_finished]

    @cached_property
    def system_answers(self) -> int:
        return sum(item.prediction_id is not None for item in self.items)

    @cached_property
    def system_score(self) -> int | None:
        """None until the system has answered every question."""
        if self.system_answers < len(self.items):
            return None
        return sum(item.system_points or 0 for item in self.items)

    @cached_property
    def compared(self) -> list[Item]:
        """The system stays out of the comparison on the questions that it has no way to answer."""
        return [item for item in self.items if not (item.prediction and item.prediction.abstains)]

    @property
    def compared_marks(self) -> int:
        return sum(item.worth for item in self.compared)

    @property
    def full_marks(self) -> int:
        return sum(item.worth for item in self.items)

    @property
    def compared_mean(self) -> float | None:
        scores = [sum(map(paper.points, self.compared)) for paper in self.papers if paper.is_finished]
        return sum(scores) / len(scores) if scores else None

    @cached_property
    def leads(self) -> dict[int, int]:
        """By the id of each member who has finished, their score less the system's."""
        if self.system_score is None or not self.compared_marks:
            return {}
        finished = [paper for paper in self.papers if paper.is_finished]
        return {p.member.pk: sum(map(p.points, self.compared)) - self.system_score for p in finished}

    @property
    def winners(self) -> set[int]:
        return {member for member, lead in self.leads.items() if lead > 0}

    @property
    def ahead_of_system(self) -> int:
        return len(self.winners)

    @property
    def level_with_system(self) -> int:
        return sum(lead == 0 for lead in self.leads.values())

    @property
    def system_on_scale(self) -> int | None:
        return self.system_score if self.compared_marks == self.full_marks else None

    @property
    def has_mistakes(self) -> bool:
        return any(on_item.share not in (None, 1) for on_item in self.item_reports)

    @cached_property
    def item_reports(self) -> list[ItemReport]:
        return [self.on(item) for item in self.items]

    def on(self, item: Item) -> ItemReport:
        is_final = not self.assignment.is_exam
        counted = [p for p in self.papers if p.is_finished or (is_final and item.pk in p.responses)]
        return ItemReport(item, counted)


def assignment_report(assignment: Assignment, now: datetime) -> Report:
    items = {item.pk: item for item in assignment.items.select_related("question", "prediction")}
    counted = assignment.attempts.counted()
    attempts = {attempt.pupil_id: attempt for attempt in counted.select_related("allowance").defer("layout")}
    allowances = {allowance.pupil_id: allowance for allowance in assignment.allowances.all()}
    responses: dict[int, dict[int, Response]] = defaultdict(dict)
    for response in Response.objects.filter(attempt__in=counted).defer("noted_key", "answered_at"):
        response.item = items[response.item_id]
        responses[response.attempt_id][response.item_id] = response
    papers = [
        Paper(member, attempt, not attempt.is_running(now), responses[attempt.pk], attempt.allowance)
        if (attempt := attempts.get(member.pupil_id))
        else Paper(member, None, False, {}, allowances.get(member.pupil_id))
        for member in assignment.classroom.members.select_related("pupil")
    ]
    return Report(assignment, list(items.values()), papers)
