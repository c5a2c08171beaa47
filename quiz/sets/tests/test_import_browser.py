import secrets

from playwright.sync_api import expect

from chengyu_site.tests.accessibility import barriers
from quiz.papers.importing import read_file
from quiz.papers.tests.papers import (
    DOUBLE_TEXT,
    FILL,
    IDIOMS,
    JUDGE,
    OPTION_LINE,
    PAIR_LINES,
    SENTENCE_LINES,
    TEXT,
    answers,
    word_file,
)

PAPER = f"""期中练习
1．{TEXT}
{OPTION_LINE}
2．{JUDGE}
{SENTENCE_LINES.replace("七本县志", "县志，读得津津有味")}
3．{FILL}
学书法要____。
{PAIR_LINES}
4．写一篇作文。
参考答案
2．A 3．B"""


def start_import(page):
    page.goto("/account/register/")
    page.locator("[name=username]").fill(f"teacher-{secrets.token_hex(4)}")
    for field in page.locator("[type=password]").all():
        field.fill("a long enough password")
    page.locator("main button").click()
    page.wait_for_url(lambda url: "register" not in url)
    page.goto("/sets/")
    page.get_by_role("link", name="Import a paper").click()


def test_a_teacher_goes_from_a_word_file_to_a_saved_set(page):
    start_import(page)
    assert barriers(page) == []
    upload = {"name": "paper.docx", "mimeType": "application/octet-stream", "buffer": word_file(PAPER)}
    page.get_by_label("Choose a file").set_input_files(upload)
    page.get_by_role("button", name="Find the questions").click()
    first, second, third = (page.locator(".problem").nth(index) for index in range(3))

    expect(first).to_contain_text("Hint, not a key")
    assert barriers(page) == []
    first.get_by_role("button", name="画蛇添足").click()
    expect(first.get_by_role("button", pressed=True)).to_contain_text("画蛇添足")
    second.get_by_role("button", name="不厌其烦", exact=True).click()
    expect(second.locator(".tested").first).to_have_text("不厌其烦")

    expect(page.locator("#save-bar")).to_contain_text("1 is not saved unless you correct it")
    third.get_by_role("link", name="Edit").click()
    third.get_by_role("link", name="Cancel").click()
    third.get_by_role("link", name="Edit").click()
    expect(third.get_by_label("Text")).to_be_focused()
    assert barriers(page) == []
    third.get_by_label("Text").fill(DOUBLE_TEXT)
    third.get_by_role("button", name="Keep the changes").click()
    page.get_by_role("button", name="Save 3 problems").click()

    expect(page.get_by_role("heading", level=1)).to_contain_text("期中练习")
    expect(page.locator("#summary")).to_contain_text("/ 3")
    assert barriers(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Word", exact=True).click()
    assert answers(read_file(download.value.path().read_bytes(), IDIOMS)) == [0, 0, 1]


def test_typed_work_outlasts_enter_a_change_of_view_and_a_reload(page):
    start_import(page)
    page.get_by_label("Or paste the questions").fill(PAPER)
    page.get_by_role("button", name="Find the questions").click()
    first, title = page.locator(".problem").first, page.get_by_label("Title")
    first.get_by_role("link", name="Edit").click()
    first.get_by_label("Explanation").fill("多余。")
    title.fill("第三周")
    with page.expect_response(lambda response: response.status == 204):
        title.press("Enter")
    with page.expect_event("dialog") as warning:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("button", name="need a look").click(no_wait_after=True)
    assert warning.value.type == "beforeunload"
    expect(first.get_by_label("Explanation")).to_have_value("多余。")
    first.get_by_role("button", name="Keep the changes").click()
    expect(first.locator(".explanation")).to_have_text("多余。")
    title.fill("第四周")
    page.get_by_role("button", name="need a look").click()
    page.wait_for_url(lambda url: "doubts" in url)
    page.reload()
    expect(title).to_have_value("第四周")


def test_an_import_works_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    start_import(page)
    page.get_by_label("Or paste the questions").fill(
        f"1．这幅画已经很好，再添几笔就是____了。\n{OPTION_LINE}"
    )
    page.get_by_role("button", name="Find the questions").click()
    page.get_by_role("button", name="Let the system go on").click()
    expect(page.locator(".hint")).to_contain_text("Hint, not a key")
    page.get_by_role("button", name="画蛇添足").click()
    page.get_by_role("button", name="Save 1 problem").click()
    expect(page.locator(".option", has=page.locator(".is-key"))).to_contain_text("画蛇添足")
