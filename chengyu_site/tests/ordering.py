"""Start the long files first, so that no process is left with one while the others are done."""

from collections import Counter

import pytest

# Roughly the seconds that a test takes, by the dearest fixture or class that its file uses.
SECONDS = {"postgres": 20, "own_site": 12, "browser": 5, "pages": 6, "Site": 3, "prepared": 5, "model": 1}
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
        used = SECONDS.keys() & {*item.fixturenames, *vars(item.module)}
        seconds[item.path] += max(map(SECONDS.get, used), default=OTHERWISE)
    items.sort(key=lambda item: (-seconds[item.path], item.path))
