import pytest

from recommender.evaluation import Share, calibration_error, faithfulness
from recommender.interface import Prediction
from recommender.problems import Cloze


def test_the_interval_is_wilsons():
    assert Share(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Share(0, 20).interval == pytest.approx((0, 0.1611), abs=1e-4)


def test_calibration_error_does_not_let_opposite_errors_cancel():
    assert calibration_error([0.75] * 4, [True, True, True, False]) == 0
    assert calibration_error([1.0, 0.5], [False, True]) == 0.75


class NeedsTheFirstWord:
    def predict(self, problems):
        return [Prediction(0, [0.9, 0.1] if "甲" in p.text else [0.5, 0.5]) for p in problems]


@pytest.mark.parametrize(("first_weight", "fall"), [(0.9, 0.4), (0.0, 0.0)])
def test_faithfulness_rewards_highlighting_the_word_that_matters(first_weight, fall):
    cloze = Cloze("甲乙丙丁戊己庚辛壬癸____", (("对",), ("错",)))
    highlights = [(0, 1, first_weight), *((i, i + 1, 0.01) for i in range(1, 10))]
    answered = [(cloze, Prediction(0, [0.9, 0.1], [highlights, []]))] * 200
    result = faithfulness(NeedsTheFirstWord(), answered)
    assert result.highlighted == pytest.approx(fall)
    assert result.random == pytest.approx(0.4 * 3 / 10, abs=0.03)
