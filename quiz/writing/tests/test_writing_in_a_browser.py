from playwright.sync_api import expect


def test_a_writer_inserts_a_blank_gets_suggestions_and_has_the_result_checked(page):
    page.goto("/write/")
    page.fill("textarea", "练了十年，他的技艺已经。")
    page.keyboard.press("ArrowLeft")
    page.click("text=Insert a blank")
    page.click("text=Suggest idioms")
    expect(page.locator(".row")).to_have_count(10)
    expect(page.locator("textarea")).to_have_value("练了十年，他的技艺已经____。")
    expect(page.locator("#insert-blank")).to_be_visible()
    page.fill("textarea", "练了十年，他的技艺已经炉火纯青。")
    page.click("text=Check my idioms")
    expect(page.locator(".row")).to_have_count(1)
    expect(page.locator("main")).to_contain_text("Take this as a hint")
