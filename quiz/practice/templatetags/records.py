from typing import Any

from django import template

from quiz.accounts.access import current_user
from quiz.idioms.models import Idiom
from quiz.problems.models import Kind, Problem
from quiz.problems.segments import Segment, segments

register = template.Library()


@register.inclusion_tag("practice/idiom_record.html", takes_context=True)
def idiom_record(context: template.RequestContext, idiom: Idiom) -> dict[str, Any]:
    """The reader's record with an idiom, and the button that adds it to their list."""
    learner = current_user(context.request)
    return {"idiom": idiom, "memory": learner.memories.filter(idiom=idiom).first() if learner else None}


@register.simple_tag(takes_context=True)
def met_examples(context: template.RequestContext, idiom: Idiom) -> list[tuple[list[Segment], str]]:
    """The bank's sentences for an idiom that the reader has answered, each with its translation.

    The others would give a key away.
    """
    learner = current_user(context.request)
    if learner is None:
        return []
    answered = learner.answers.filter(is_first=True).values("problem")
    problems = Problem.objects.bank().filter(kind=Kind.CLOZE, idiom=idiom.text, pk__in=answered)
    return [
        (segments(problem.content["text"], fills=[idiom.text]), problem.translation) for problem in problems
    ]
