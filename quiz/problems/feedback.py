"""What is shown once a question is answered: the key, the reasons, and the system's answer."""

from collections.abc import Sequence

from quiz.compatibility.finder import names_moved_from
from quiz.idioms.queries import entries_for
from quiz.problems.forms import Shape, form_of
from quiz.problems.keys import NO_CHOICE, Choice, Key, is_given_up
from quiz.problems.models import Prediction
from quiz.problems.reasons import Reason
from quiz.problems.rows import Facts, Feedback

__getattr__ = names_moved_from(__name__)


def build_feedback(
    shape: Shape, key: Key, choice: Choice | None, prediction: Prediction, reasons: Sequence[Reason] = ()
) -> Feedback:
    """`choice` is None where there is no answer to show, as on a projector."""
    form, mine, details = form_of(shape), NO_CHOICE if choice is None else choice, prediction.details
    dictionary = entries_for(form.words_to_look_up(key, mine, details))
    facts = Facts(key, mine, details, list(reasons), dictionary)
    marks, system_marks = form.marks(key, mine), form.marks(key, prediction.choice)
    feedback = Feedback(
        prompt=form.prompt,
        answered=mine != NO_CHOICE,
        correct=all(marks),
        system_correct=None if prediction.abstains else all(system_marks),
        key_text=form.choice_text(key),
        system_text=form.choice_text(prediction.choice),
        model_version=prediction.model_version,
        key_entries=[facts.word(idiom) for idiom in form.chosen_idioms(key)],
        form=form,
        is_explained=bool(reasons),
        marks=marks,
        system_marks=system_marks,
        is_given_up=is_given_up(choice),
    )
    form.explain(feedback, facts)
    for index, row in enumerate((feedback.options or feedback.sentences)[: shape.choice_count]):
        row.probability = None if prediction.abstains else details["probabilities"][index]
        row.is_key, row.is_mine, row.is_system = index == key, index == choice, index == prediction.choice
    return feedback
