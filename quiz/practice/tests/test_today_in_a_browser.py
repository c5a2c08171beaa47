import re

from playwright.sync_api import expect

from chengyu_site.tests.accessibility import barriers, too_small_for_a_phone
from chengyu_site.tests.browser_fixtures import QUIET, chromium

CENTRE_OF = """([selector, character]) => {
  const node = [...document.querySelector(selector).childNodes].find((n) => n.data?.includes(character));
  const range = new Range();
  range.setStart(node, node.data.indexOf(character));
  range.setEnd(node, node.data.indexOf(character) + 1);
  const box = range.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""


def begin(page):
    page.goto("/")
    page.click("text=Start Today")
    page.click("[value=animals]")
    expect(page.locator(".headword")).to_have_text("画蛇添足")


def test_a_newcomer_learns_on_a_phone_and_is_done(page):
    begin(page)
    page.mouse.click(*page.evaluate(CENTRE_OF, [".definition", "事"]))
    expect(page.locator("#word")).to_contain_text(re.compile(r"事\s+shì matter"))
    assert barriers(page) + too_small_for_a_phone(page) == []
    page.dblclick("text=Next idiom", delay=150)
    expect(page.locator("#word")).to_be_hidden()
    page.reload()

    page.context.set_offline(True)
    page.click("text=Next idiom")
    expect(page.locator("#failure")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("h1")).to_contain_text("2/6")
    page.click("#failure button")
    for number in range(3, 7):
        expect(page).to_have_url(re.compile(f"/cards/{number}/$"))
        page.keyboard.press("Enter")
    for _ in range(6):
        page.locator(".choice").first.click()
        page.click(".onward a")
    expect(page.locator("h1")).to_contain_text("Done for today")
    assert barriers(page) + too_small_for_a_phone(page) == []
    bar = page.locator(".sections").bounding_box()
    assert bar["y"] + bar["height"] == page.viewport_size["height"]


def test_a_lesson_works_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    begin(page)
    for _ in range(6):
        page.click(".onward button")
    page.click("text=List the words")
    expect(page.locator(".word").first).to_be_visible()


def test_after_logging_out_in_another_tab_one_login_leads_back_to_the_question(page):
    page.goto("/account/register/")
    for name, value in [
        ("username", "two-tabs"),
        ("password1", "a good password"),
        ("password2", "a good password"),
    ]:
        page.fill(f"[name={name}]", value)
    page.click("main button")
    page.click(".card[value=random]")
    expect(page.locator(".question")).to_be_visible()
    question, other = page.url, page.context.new_page()
    other.goto("/")
    other.click("text=Log out")
    expect(other.get_by_text("Log in")).to_be_visible()

    page.locator(".choice").first.click()
    expect(page).to_have_url(re.compile("/account/login/"))
    page.fill("[name=username]", "two-tabs")
    page.fill("[name=password]", "a good password")
    page.click("main button")
    expect(page).to_have_url(question)
    expect(page.locator(".choice")).to_have_count(4)


def test_chromium_would_install_the_site(browser, site, tmp_path):
    # With a profile, because a private window installs nothing.
    with browser.browser_type.launch_persistent_context(
        tmp_path, executable_path=chromium(), args=QUIET
    ) as context:
        page = context.new_page()
        page.goto(site.url)
        assert (
            context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"] == []
        )
