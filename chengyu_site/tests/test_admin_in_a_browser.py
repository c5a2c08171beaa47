from playwright.sync_api import expect

from chengyu_site.tests.visitors import PASSWORD, Visitor


def test_the_admin_works_under_the_content_security_policy(site, page):
    Visitor(site).register("administrator")
    site.query("UPDATE accounts_user SET is_staff = 1, is_superuser = 1 WHERE username = 'administrator'")
    page.goto("/admin/")
    page.fill("#id_username", "administrator")
    page.fill("#id_password", PASSWORD)
    page.click("[type=submit]")
    for model in ("accounts/user", "idioms/idiom", "problems/problem"):
        page.goto(f"/admin/{model}/")
        page.locator("#result_list tbody th a").first.click()
        expect(page.locator("[name=_save]")).to_be_visible()
