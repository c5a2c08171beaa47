"""Each line of releases/*-names.txt is a public name of a release, with its arguments."""

import inspect
import pkgutil
from pathlib import Path

import pytest

from recommender.problems import Cloze

RELEASES = sorted(Path(__file__).with_name("releases").glob("*-names.txt"))


def fault_of(line):
    name, *arguments = line.split()
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError) as error:
        return f"{name}: {error}"
    if not arguments or not callable(found):
        return None
    named = inspect.signature(found).parameters.values()
    parameters = [p for p in named if p.name != "self" and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if [p.name for p in parameters[: len(arguments)]] != arguments:
        return f"{name} no longer starts with {arguments}"
    added = parameters[len(arguments) :]
    return (
        f"{name} has a new argument without a default" if any(p.default is p.empty for p in added) else None
    )


@pytest.mark.parametrize("names", RELEASES, ids=lambda path: path.name)
def test_every_released_name_is_where_it_was_and_takes_its_arguments(names):
    assert [fault for line in names.read_text().splitlines() if (fault := fault_of(line))] == []


def test_an_old_path_gives_the_same_object_as_the_new_one():
    from quiz.papers.importing.drafts import Draft
    from quiz.problems import importing, system
    from quiz.system.refusals import Withheld

    assert importing.Draft is Draft and system.Withheld is Withheld


def test_a_name_that_never_existed_is_still_an_error():
    with pytest.raises(ImportError):
        from quiz.problems.importing import nothing
    with pytest.raises(ImportError):
        from quiz.problems.keys import nothing  # noqa: F401


def test_functions_that_became_methods_give_what_they_gave():
    from quiz.problems import asking, keys, models, system
    from quiz.problems.templatetags.questions import ask

    cloze = Cloze("再改就是____了。", (("画蛇添足",), ("守株待兔",)))
    assert asking.prompt(cloze) == ask(cloze)["prompt"] == "Which idiom fits the blank?"
    assert (asking.choice_text(cloze, 1), models.chosen_idioms(cloze, 0)) == ("守株待兔", ["画蛇添足"])
    assert keys.key_fits(cloze, 1) and not keys.key_fits(cloze, 2)
    with system.urgency(0), system.model() as model:
        assert (model.version, model.predict([cloze])[0].answer) == (system.version(), 0)
