import random
import uuid
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from quiz.accounts.models import User
from quiz.classes.clashes import sealed_texts
from quiz.classes.forms import NameField
from quiz.classes.limits import MAX_QUESTIONS
from quiz.classes.overlap import bare_texts
from quiz.live.models import Game, Player
from quiz.problems.models import Kind, Problem, ProblemSet
from quiz.sets.drawing import draw
from quiz.sets.forms import MAX_DRAWN, check_stock, offer_stock
from quiz.sets.queries import problems_in


class RulesForm(forms.ModelForm):
    class Meta:
        model = Game
        fields = ("title", "seconds", "team_count", "shows_leaderboard", "counts_speed")

    def rules(self) -> list[forms.BoundField]:
        return [self[name] for name in RulesForm.Meta.fields]


class StartForm(RulesForm):
    form_token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)

    def source(self) -> list[forms.BoundField]:
        """The fields that choose the questions."""
        return [field for field in self.visible_fields() if field.name not in RulesForm.Meta.fields]

    def problems(self, teacher: User) -> list[Problem]:
        """Raises `ValidationError` if there are none."""
        raise NotImplementedError


class BankForm(StartForm):
    kind = forms.ChoiceField(label=_("Kind of question"), required=False, initial=Kind.CLOZE)
    level = forms.TypedChoiceField(label=_("Level"), required=False, coerce=int, empty_value=None)
    count = forms.IntegerField(label=_("Number of questions"), min_value=1, max_value=MAX_DRAWN, initial=10)

    def __init__(self, data: Any) -> None:
        super().__init__(data, initial={"title": gettext("Class against the system")})
        offer_stock(self)

    def clean(self) -> None:
        super().clean()
        check_stock(self)

    def problems(self, teacher: User) -> list[Problem]:
        wish = self.cleaned_data
        drawn, _lacking = draw(teacher, wish["count"], wish["kind"], wish["level"], idioms=[])
        sealed = sealed_texts(teacher.pk, timezone.now())
        drawn = [problem for problem in drawn if sealed.isdisjoint(bare_texts(problem.form))]
        if not drawn:
            raise forms.ValidationError(gettext("The bank has no such problems. Try another kind or level."))
        return drawn


class SetForm(StartForm):
    count = forms.IntegerField(label=_("Number of questions"), min_value=1, max_value=MAX_QUESTIONS)
    shuffles = forms.BooleanField(label=_("Take them in a random order"), required=False)

    def __init__(self, data: Any, problem_set: ProblemSet) -> None:
        problems = problems_in(problem_set)
        self.keyed = [problem for problem in problems if problem.form.key_fits(problem.key)]
        self.keyless = len(problems) - len(self.keyed)
        count = min(len(self.keyed), MAX_QUESTIONS) or 1
        super().__init__(data, initial={"title": problem_set.title, "count": count})

    def problems(self, teacher: User) -> list[Problem]:
        if not self.keyed:
            raise forms.ValidationError(gettext("This set has no problem with a key."))
        count = min(self.cleaned_data["count"], len(self.keyed))
        return random.sample(self.keyed, count) if self.cleaned_data["shuffles"] else self.keyed[:count]


class PlayerForm(forms.Form):
    """For joining, and for the teacher's changes."""

    name = NameField(label=_("Name"), widget=forms.TextInput({"autocomplete": "off"}))
    team = forms.TypedChoiceField(label=_("Team"), required=False, coerce=int, empty_value=None)

    def __init__(self, data: Any, game: Game, player: Player | None = None, **options: Any) -> None:
        if player:
            options |= {"initial": {"name": player.name, "team": player.team}}
        super().__init__(data, **options)
        teams = [(team.value, team.label) for team in game.teams]
        self.fields["team"].choices = [("", _("The smallest")), *teams]  # type: ignore[attr-defined]
        if not teams:
            del self.fields["team"]
