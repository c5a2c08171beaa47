"""A game on two real servers, for the test that has them running."""

import re
from concurrent.futures import ThreadPoolExecutor

from chengyu_site.tests.visitors import Visitor

from .rooms import rules

PHONES = 12


def assert_a_game_is_shared(one, other):
    """The votes race with the teacher, who closes the vote on both servers at once."""
    teacher, twin = Visitor(one).register("host"), Visitor(other)
    twin.session.cookies.update(teacher.session.cookies)
    game = teacher.post("/live/new/", rules(kind="cloze", count=2), allow_redirects=False).headers["Location"]
    code = re.search(r'class="code">(\d+) (\d+)', teacher.get(game).text).expand(r"\1\2")
    phones = [Visitor(site) for site in (one, other) * (PHONES // 2)]

    def join(phone, name):
        return phone.post(f"/live/join/{code}/", {"name": name}, allow_redirects=False).status_code

    def vote(phone):
        reply = phone.post(f"{game}play/?seen=", {"number": 1, "choice": 0})
        reply.raise_for_status()
        return "not counted" not in reply.text

    def press(screen, stage):
        screen.post(f"{game}?seen=", {"move": "next", "stage": stage}).raise_for_status()

    with ThreadPoolExecutor(PHONES + 2) as pool:
        assert set(pool.map(join, phones, range(PHONES))) == {302}
        list(pool.map(press, (teacher, twin), ["0.0.lobby"] * 2))
        assert vote(phones[0])
        votes = pool.map(vote, phones)
        list(pool.map(press, (teacher, twin), ["1.1.voting"] * 2))
        acknowledged = {(str(name),) for name, is_counted in enumerate(votes) if is_counted}
    assert one.query("SELECT number, phase FROM live_game") == [(1, "votes")]
    stored = one.query("SELECT name FROM live_vote JOIN live_player p ON p.id = player_id")
    assert sorted(stored) == sorted(acknowledged)
