import os

import pytest

from chengyu_site.tests.postgres import programs, running_cluster
from chengyu_site.tests.servers import ASCII_LOCALE, Site


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """A data folder after the first set-up, to be copied. Test processes share it: set-up takes a lock."""
    own = tmp_path_factory.getbasetemp()
    site = Site((own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "prepared")
    # In the poorest locale, so that every test run shows that set-up needs no better.
    Site(site.data_dir, **ASCII_LOCALE).manage("prepare")
    return site


@pytest.fixture
def own_site(prepared, tmp_path):
    """A set-up site that is not running yet, for one test to do with as it likes."""
    return prepared.copy_to(tmp_path / "data")


@pytest.fixture(scope="session")
def postgres():
    if not programs() and not os.environ.get("CI"):
        pytest.skip("install the PostgreSQL server to run these tests")
    with running_cluster() as cluster:
        yield cluster
