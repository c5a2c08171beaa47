import re

import pytest
from playwright.sync_api import expect


def begin(page, mode):
    page.goto("/")
    page.click(f".card[value={mode}]")
    expect(page.locator(".question")).to_be_visible()


def answered(page):
    return int(page.get_attribute("progress", "value"))


@pytest.mark.parametrize("mode", ["random", "coherence"])
def test_a_whole_round_is_played_with_the_keyboard(page, mode):
    begin(page, mode)
    mine = its = 0
    for number in range(10):
        expect(page.locator(".choice")).to_have_count(4)
        page.keyboard.press(str(number % 4 + 1))
        expect(page.locator(".verdict")).to_be_focused()
        expect(page.locator(".probability")).to_have_count(4)
        expect(page.locator("mark:visible").first).to_be_visible()
        mine += page.locator(".verdict.right").count()
        its += page.locator(".verdict span.right").count()
        expect(page.locator(".running")).to_have_text(f"You {mine} : {its} System")
        page.keyboard.press("Enter")
    expect(page.locator(".figures dd")).to_have_text([f"{mine}/10", f"{its}/10"])
    page.click("main >> text=Scoreboard")
    expect(page.locator("tbody td").first).to_contain_text(f"{mine}/10")


def test_a_cloze_and_its_options_fit_a_phone(page):
    begin(page, "random")
    expect(page.locator(".choice").last).to_be_in_viewport(ratio=1)


def test_a_full_stop_stays_on_the_line_of_its_blank(page):
    begin(page, "random")
    parted = page.evaluate("""() => {
        const blank = document.querySelector(".sentence .blank"), sentence = blank.parentNode;
        const stop = Object.assign(document.createElement("span"), {textContent: "。"});
        return [...Array(30).keys()].filter(length => {
            sentence.replaceChildren("字".repeat(length), blank, stop);
            return stop.getBoundingClientRect().left < blank.getBoundingClientRect().right - 1;
        });
    }""")
    assert parted == []


def test_selecting_another_option_shows_its_attention_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    begin(page, "random")
    options = page.locator(".choice [lang=zh]").all_inner_texts()
    page.locator(".choice").first.click()
    for index, option in enumerate(options, start=1):
        page.locator(f"label[for=look-{index}]").click()
        expect(page.locator(".reading:visible .blank")).to_have_text(option)


def test_a_double_tap_a_refresh_and_the_back_button_count_one_answer(page):
    begin(page, "random")
    page.locator(".choice").first.dblclick()
    verdict = page.locator(".verdict").inner_text()
    second_half = """link => {
        link.dispatchEvent(new MouseEvent("click", {detail: 2, bubbles: true, cancelable: true}));
        return link.matches(".htmx-request");
    }"""
    assert not page.eval_on_selector(".onward a", second_half)
    page.reload()
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"/2/$"))
    page.go_back()
    expect(page.locator(".verdict")).to_have_text(verdict, use_inner_text=True)
    assert answered(page) == 1


@pytest.mark.parametrize(
    ("fail", "message"),
    [
        (lambda route: route.abort(), "connection dropped"),
        (lambda route: route.fulfill(status=500), "could not"),
    ],
)
def test_a_failed_answer_is_kept_and_sent_again(page, fail, message):
    begin(page, "random")
    page.route("**/rounds/**", fail, times=1)
    page.keyboard.press("3")
    expect(page.locator("#failure")).to_contain_text(message)
    expect(page.locator(".choice").nth(2)).to_have_attribute("aria-pressed", "true")
    page.click("#failure button")
    expect(page.locator(".row").nth(2)).to_contain_text("You")
    expect(page.locator("#failure")).to_be_hidden()
    assert answered(page) == 1


def test_enter_does_not_submit_while_composing_or_before_the_last_blank(page):
    begin(page, "written")
    page.fill(".typed >> nth=0", "一心")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.post_data))
    input_method = page.context.new_cdp_session(page)
    input_method.send("Input.imeSetComposition", {"text": "yiyi", "selectionStart": 4, "selectionEnd": 4})
    page.keyboard.press("Enter")
    input_method.send("Input.insertText", {"text": "一意"})
    for blank in page.locator(".typed").all():
        expect(blank).to_be_focused()
        page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_be_visible()
    assert len(posts) == 1 and "yiyi" not in posts[0]


def test_an_idiom_is_looked_up_and_listed_without_leaving_the_question(page):
    begin(page, "random")
    page.keyboard.press("1")
    url = page.url
    page.locator(".row a.idiom").first.click()
    page.click("dialog >> text=Add to my list")
    expect(page.locator("dialog")).to_contain_text("Remove from my list")
    page.keyboard.press("Escape")
    page.click("text=Report this question")
    page.click("text=Send the report")
    expect(page.locator("#reported")).to_contain_text("Thank you")
    assert page.url == url
    page.goto("/list/")
    expect(page.locator(".row")).to_have_count(1)


def test_a_guest_registers_and_keeps_their_answers(page):
    begin(page, "random")
    page.keyboard.press("1")
    expect(page.locator(".verdict")).to_be_visible()
    page.goto("/account/register/")
    page.fill("[name=username]", "新同学")
    for name in ("password1", "password2"):
        page.fill(f"[name={name}]", "a long enough password")
    page.click("main button")
    expect(page.locator("main")).to_contain_text("Of 1 questions")
    expect(page.locator("header")).to_contain_text("Log out")
