"""Start the long files first, so that no process is left with one while the others are done."""

from collections import Counter

import pytest

# Roughly the seconds that a test takes, by the dearest fixture that it uses.
SECONDS = {"postgres": 20, "own_site": 12, "browser": 5, "pages": 6, "small": 3, "prepared": 2, "model": 1}
OTHERWISE = 0.1


def pytest_configure(config):
    # xdist would put the files with the most tests first, and those are the quick ones.
    config.option.loadscopereorder = False


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if not hasattr(config, "workerinput"):
        return
    seconds = Counter()
    for item in items:
        seconds[item.path] += max((SECONDS.get(name, OTHERWISE) for name in item.fixturenames), default=0)
    items.sort(key=lambda item: (-seconds[item.path], item.path))
