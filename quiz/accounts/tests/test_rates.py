import pytest
from django.utils import timezone

from chengyu_site.tests.visitors import Visitor
from quiz.accounts.models import RateCount
from quiz.accounts.rates import PASSWORD_CHECKS_PER_USER, Rate, TooFast


def test_a_count_ends_with_its_window_and_is_then_deleted(db):
    rate = Rate("test", 1)
    rate.count("li")
    rate.count("wang")
    with pytest.raises(TooFast):
        rate.count("li")
    RateCount.objects.update(expires_at=timezone.now())
    rate.count("li")
    assert RateCount.objects.count() == 1


def test_all_processes_share_one_count(site):
    visitor, limit = Visitor(site).register("guesser"), PASSWORD_CHECKS_PER_USER.limit
    # A new connection may reach either process.
    visitor.session.headers["Connection"] = "close"
    replies = [visitor.post("/account/delete/", {"password": ""}).status_code for _ in range(limit + 5)]
    assert replies == [200] * limit + [429] * 5
