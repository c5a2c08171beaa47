pytest_plugins = [
    "chengyu_site.tests.database_fixtures",
    "chengyu_site.tests.server_fixtures",
    "chengyu_site.tests.browser_fixtures",
]


def pytest_itemcollected(item):
    if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
        item.add_marker("database")
