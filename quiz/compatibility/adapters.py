"""Released functions whose work is now done by a method. The project itself does not call them."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from django.http import QueryDict

from quiz.problems.forms import Shape, draft_form, form_of
from quiz.problems.forms.write_in import MAX_TYPED_LENGTH
from quiz.problems.keys import Choice, Key
from quiz.system.client import system
from quiz.system.host import State


def prompt(shape: Shape) -> str:
    return form_of(shape).prompt


def texts_of(shape: Shape) -> list[str]:
    return form_of(shape).texts


def option_text(shape: Shape, index: int) -> str:
    return form_of(shape).option_text(index)


def choice_text(shape: Shape, choice: Choice) -> str:
    return form_of(shape).choice_text(choice)


def read_choice(shape: Shape, data: QueryDict) -> Choice:
    return form_of(shape).read_choice(data)


def key_fits(shape: Shape, key: object) -> bool:
    return form_of(shape).key_fits(key)


def fits(answer: object, content: dict[str, Any]) -> bool:
    return draft_form(content).key_fits(answer)


def chosen_idioms(shape: Shape, choice: Choice | Key) -> list[str]:
    return form_of(shape).chosen_idioms(choice)


def tested_idioms(shape: Shape, key: Key) -> list[str]:
    return form_of(shape).tested_idioms(key)


def ask(shape: Shape, chosen: Choice | None = None) -> dict[str, Any]:
    form = form_of(shape)
    options: list[dict[str, Any]] = [
        {"label": piece.label, "text": form.option_text(index), "is_chosen": index == chosen}
        | ({"segments": piece.segments} if piece.idiom else {})
        for index, piece in enumerate(form.options)
    ]
    context: dict[str, Any] = {"prompt": form.prompt, "limit": MAX_TYPED_LENGTH, "options": options}
    if blanks := getattr(shape, "blanks", 0):
        typed = [*(chosen if isinstance(chosen, list) else []), *[""] * blanks][:blanks]
        return context | {"segments": form.body[0].segments, "numbered": blanks > 1, "typed": typed}
    return context | (
        {"sentences": [(piece.label, piece.segments) for piece in form.body]} if form.body else {}
    )


def state() -> State:
    return system.state()


def version() -> str:
    return system.version()


def switch_to(name: str) -> None:
    system.switch_to(name)


@contextmanager
def model() -> Iterator[Any]:
    yield SimpleNamespace(
        version=system.version(),
        name=system.state().name,
        predict=lambda problems, definitions=None: system.predict(problems, definitions)[1],
        judge=system.judge,
    )


@contextmanager
def urgency(level: int) -> Iterator[None]:
    """Calls to the model are now served in the order in which they come."""
    yield
