import gc
import os

from hypothesis import HealthCheck, settings

# The tests start the site over a hundred times, and each start would compile it anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# As in a server. By default the collector would run several times in every request.
gc.set_threshold(100_000)
# Properties try the same cases in every run, and a busy machine fails none.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

pytest_plugins = [
    "chengyu_site.tests.database_fixtures",
    "chengyu_site.tests.server_fixtures",
    "chengyu_site.tests.browser_fixtures",
    "chengyu_site.tests.ordering",
]


def pytest_itemcollected(item):
    if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
        item.add_marker("database")
