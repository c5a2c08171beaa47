pytest_plugins = ["chengyu_site.tests.database_fixtures", "chengyu_site.tests.browser_fixtures"]
