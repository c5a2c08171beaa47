from urllib.parse import unquote

from playwright.sync_api import expect

from chengyu_site.tests.accessibility import barriers

# Headless Chromium has no voices.
MANDARIN_VOICE = """
    speechSynthesis.getVoices = () => [{ lang: "zh-HK" }, { lang: "zh_CN" }];
    speechSynthesis.speak = (utterance) => { window.spoken = [utterance.text, utterance.lang]; };
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
"""


def test_a_learner_searches_reads_looks_up_a_synonym_and_goes_back(page):
    page.add_init_script(MANDARIN_VOICE)
    page.goto("/")
    page.get_by_role("link", name="Dictionary").click()
    page.get_by_role("searchbox").press_sequentially("hua she tian")
    expect(page.get_by_role("status")).to_contain_text("found")
    expect(page.locator(".entries a").first).to_contain_text("画huà蛇shé添tiān足zú")
    found = barriers(page)

    page.locator(".entries a").first.click()
    expect(page.locator("h1")).to_have_text("画蛇添足")
    page.get_by_role("button", name="Listen").click()
    assert page.evaluate("window.spoken") == ["画蛇添足", "zh_CN"]
    found += barriers(page)

    page.locator(".synonyms a").first.click()
    expect(page.locator("#lookup").get_by_role("button", name="Listen")).to_be_visible()
    found += barriers(page)
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("hua she tian")
    expect(page.locator(".entries a").first).to_contain_text("画huà")
    assert found == []


def test_nothing_is_searched_until_the_input_method_has_finished(page):
    searches = []
    page.on("request", lambda request: "?q=" in request.url and searches.append(unquote(request.url)))
    page.goto("/idioms/")
    page.get_by_role("searchbox").focus()
    input_method = page.context.new_cdp_session(page)
    input_method.send("Input.imeSetComposition", {"text": "shou'zhu", "selectionStart": 8, "selectionEnd": 8})
    page.wait_for_timeout(600)
    input_method.send("Input.insertText", {"text": "守株"})
    expect(page.locator(".entries")).to_contain_text("守shǒu株zhū待dài兔tù")
    assert [url.partition("?q=")[2] for url in searches] == ["守株"]


def test_search_works_without_javascript_and_offers_no_speech(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/idioms/")
    page.get_by_role("searchbox").fill("畫蛇添足")
    page.keyboard.press("Enter")
    page.locator(".entries a").first.click()
    expect(page.locator("h1")).to_have_text("画蛇添足")
    expect(page.locator("[data-speak]")).to_be_hidden()
