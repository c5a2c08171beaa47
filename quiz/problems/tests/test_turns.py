from concurrent.futures import ThreadPoolExecutor

from chengyu_site.tests.servers import wait_until
from quiz.problems.turns import Turns, Urgency


def test_a_learner_goes_before_those_who_have_waited_longer():
    turns, served = Turns(), []
    arrivals = [Urgency.BACKGROUND, Urgency.CONSULTATION, Urgency.LEARNER, Urgency.LEARNER]

    def work(index):
        with turns.take(arrivals[index]), turns.take(arrivals[index]):
            served.append(index)

    with ThreadPoolExecutor(4) as pool, turns.take(Urgency.BACKGROUND):
        for index in range(4):
            pool.submit(work, index)
            wait_until(lambda index=index: turns.waiting > index, pause=0.001)
    assert served == [2, 3, 1, 0]
