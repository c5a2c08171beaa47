"""Playing through the real views."""

from quiz.practice.models import Round


def start(client, mode="random", **choices):
    response = client.post("/rounds/", {"mode": mode, **choices})
    return Round.objects.get(pk=response.url.split("/")[2])


def steps(round_):
    return list(round_.steps.order_by("number"))


def reply(step, right=True):
    if isinstance(step.key, int):
        return {"choice": step.key if right else (step.key + 1) % 4}
    return {"typed": [accepted[0] if right else "鼎鼐调和" for accepted in step.key]}


def answer(client, step, right=True):
    return client.post(step.get_absolute_url(), reply(step, right), follow=True)


def play(client, mode="random", right=10, **choices):
    """Play a round with the first `right` answers right."""
    round_ = start(client, mode, **choices)
    for index, step in enumerate(steps(round_)):
        client.post(step.get_absolute_url(), reply(step, index < right))
    return round_


def start_today(client, **goal):
    return Round.objects.get(pk=client.post("/today/", goal).url.split("/")[2])


def study(client, **goal):
    """Finish a lesson with right answers."""
    round_ = start_today(client, **goal)
    for number, _ in enumerate(round_.cards, 1):
        client.post(f"/rounds/{round_.pk}/cards/{number}/")
    for step in steps(round_):
        client.post(step.get_absolute_url(), reply(step))
    return round_


def only_problem(problem):
    """Leave one problem in the bank, so that every round asks it."""
    type(problem).objects.exclude(pk=problem.pk).update(is_retired=True)
    return problem
