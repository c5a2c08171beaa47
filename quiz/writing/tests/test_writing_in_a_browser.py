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
    page.locator("[name=put]").last.click()
    expect(page.locator("#check")).to_be_visible()
    assert "_" not in page.input_value("textarea")
    page.fill("textarea", "练了十年，他的技艺已经炉火纯青。")
    page.click("text=Check my idioms")
    expect(page.locator("#check .sentence")).to_contain_text("炉火纯青")
    expect(page.locator("main")).to_contain_text("Take this as a hint")


def test_an_essay_is_checked_to_its_end_mended_with_a_tap_and_kept_after_back(page):
    essay = "".join(f"第{n}天，他一心一意地练字。" for n in range(350)) + "他迫不急待地跑了。"
    page.goto("/write/")
    page.fill("textarea", essay)
    page.click("text=Check my idioms")
    expect(page.locator("#check")).to_be_visible()
    expect(page.locator("#checked")).to_have_count(0, timeout=90_000)
    page.get_by_role("button", name="迫不及待").dblclick()
    mended = essay.replace("迫不急待", "迫不及待")
    expect(page.locator("textarea")).to_have_value(mended)
    page.click("nav >> text=Dictionary")
    page.go_back()
    expect(page.locator("textarea")).to_have_value(mended)


def test_on_a_phone_the_findings_come_into_view_and_half_a_double_tap_mends_nothing(page):
    page.set_viewport_size({"width": 360, "height": 600})
    page.goto("/write/")
    page.fill("textarea", "他迫不急待地跑了。")
    page.click("text=Check my idioms")
    mend = page.get_by_role("button", name="迫不及待")
    expect(mend).to_be_in_viewport()
    second_tap = "new MouseEvent('click', {detail: 2, bubbles: true, cancelable: true})"
    assert not mend.evaluate(f"button => button.dispatchEvent({second_tap})")
