import secrets
from datetime import UTC, datetime, timedelta
from io import BytesIO
from zoneinfo import ZoneInfo

from openpyxl import load_workbook
from playwright.sync_api import expect

from chengyu_site.tests.accessibility import barriers
from quiz.papers.tests.papers import word_file

PAPER = """期中测验
1．壁画早已完工，他偏要在墙角补上两只仙鹤，实在是____。
A．锦上添花  B．画蛇添足  C．雪中送炭  D．画龙点睛
【答案】B
2．洪水退去的第二天，邻村就运来了棉被和大米，真是____。
A．抛砖引玉  B．落井下石  C．雪中送炭  D．顺水推舟
【答案】C
3．在横线处填写恰当的成语。
长跑最怕____，咬牙跑完最后一圈才算赢了自己。
【答案】半途而废"""
ZONE = "Europe/Berlin"


def press(page, name):
    page.locator("main").get_by_role("button", name=name).or_(
        page.locator("main").get_by_role("link", name=name)
    ).first.click()


def checked(page, heading):
    expect(page.get_by_role("heading", level=1)).to_contain_text(heading)
    assert barriers(page) == []


def register(page):
    page.goto("/classes/")
    press(page, "Create an account")
    page.locator("[name=username]").fill(f"teacher-{secrets.token_hex(4)}")
    for field in page.locator("[type=password]").all():
        field.fill("a long enough password")
    press(page, "Create an account")


def make_class(page):
    page.get_by_label("Name of the class").fill("高一（3）班")
    press(page, "Make a class")
    press(page, "Paste a roster")
    page.get_by_label("Names").fill("#接龙\n1. 林小雨\n2. 张伟\n3. 张伟")
    press(page, "Find the names")
    checked(page, "Check the names")
    press(page, "Make the accounts and slips")
    checked(page, "Login slips")
    page.reload()
    slips = [slip.locator("dd").all_inner_texts() for slip in page.locator(".slip").all()]
    press(page, "Back to the class")
    press(page, "Invite")
    checked(page, "高一（3）班")
    assert page.locator(".invitation img").evaluate("image => image.decode().then(() => image.naturalWidth)")
    press(page, "Overview")
    return slips


def set_exam(page, paper=PAPER):
    press(page, "Import a paper")
    upload = {"name": "paper.docx", "mimeType": "application/octet-stream", "buffer": word_file(paper)}
    page.get_by_label("Choose a file").set_input_files(upload)
    press(page, "Find the questions")
    press(page, "Save 3 problems")
    press(page, "Assign to a class")
    expect(page.get_by_label("Time zone")).to_have_value(ZONE)
    page.get_by_label("Exam: one attempt").check()
    deadline = datetime.now(UTC).astimezone(ZoneInfo(ZONE)) + timedelta(hours=6)
    page.get_by_label("Deadline", exact=True).fill(f"{deadline:%Y-%m-%d}T23:59")
    page.get_by_label("Time limit").fill("30")
    checked(page, "Assign to a class")
    press(page, "Assign")
    checked(page, "期中测验")


def start_exam(page, slip):
    page.goto("/classes/")
    press(page, "Log in")
    page.locator("[name=username]").fill(slip[0])
    page.locator("[name=password]").fill(slip[1])
    press(page, "Log in")
    press(page, "期中测验")
    press(page, "Start")


def answer_all(page, answers, type_in):
    for position in (1, 2, 3):
        expect(page.get_by_role("heading", level=1)).to_contain_text(f"{position}/3")
        text = page.locator(".sentence").inner_text()
        idiom = next(idiom for opening, idiom in answers.items() if text.startswith(opening))
        type_in(page, idiom, position) if page.locator(".typed").count() else press(page, idiom)


def type_and_send(page, idiom, position):
    page.get_by_label("Your idiom").fill(idiom)
    page.get_by_role("button", name="Answer", exact=True).click()


def type_and_leave(page, idiom, position):
    with page.expect_response(lambda response: response.status == 204):
        page.get_by_label("Your idiom").fill(idiom)
    page.locator(".positions a").nth(position).click() if position < 3 else press(page, "Check and hand in")


def find_question(page, selector):
    for position in range(3):
        page.goto(page.locator(".positions a").nth(position).get_attribute("href"))
        if page.locator(selector).count():
            break
    return page.locator(selector)


def hand_in(page):
    expect(page.locator("main")).to_contain_text("You have answered every question")
    press(page, "Hand in")
    expect(page.locator("main")).to_contain_text("You have handed in")


def test_a_teacher_goes_from_a_word_upload_to_the_gradebook(new_page):
    teacher = new_page(timezone_id=ZONE)
    register(teacher)
    slips = make_class(teacher)
    set_exam(teacher)

    first = new_page()
    start_exam(first, slips[0])
    expect(first.get_by_role("timer")).to_contain_text("Time left 29:")
    checked(first, "1/3")
    answer_all(first, {"壁画": "画蛇添足", "洪水": "雪中送炭", "长跑": "虎头蛇尾"}, type_and_leave)
    hand_in(first)
    second = new_page(java_script_enabled=False)
    start_exam(second, slips[1])
    answer_all(second, {"壁画": "锦上添花", "洪水": "落井下石", "长跑": "半途而廢"}, type_and_send)
    hand_in(second)

    press(teacher, "Release the results")
    teacher.get_by_role("button", name="Release the results").click()
    expect(teacher.locator("main")).to_contain_text("2 of 3 finished")
    checked(teacher, "Released")
    press(teacher, "长跑")
    press(teacher, "Accept this answer")
    checked(teacher, "Question 3")
    first.reload()
    expect(first.locator(".figures dd").first).to_have_text("3/3")
    checked(first, "期中测验")

    press(teacher, "期中测验")
    press(teacher, "Projector")
    teacher.wait_for_url("**/projector/1/")
    teacher.keyboard.press("Enter")
    expect(teacher.locator(".figures")).to_contain_text("50%")
    checked(teacher, "1/3")
    press(teacher, "Back to the report")
    press(teacher, "高一（3）班")
    press(teacher, "Gradebook")
    checked(teacher, "高一（3）班")
    with teacher.expect_download() as download:
        press(teacher, "Download for Excel")
    rows = list(load_workbook(BytesIO(download.value.path().read_bytes())).active.values)
    assert [(row[0], row[2]) for row in rows[1:4]] == [("林小雨", 3), ("张伟", 1), ("张伟 (2)", None)]


def test_an_answer_is_never_called_saved_before_it_is(new_page):
    teacher, pupil = new_page(timezone_id=ZONE), new_page()
    register(teacher)
    slips = make_class(teacher)
    set_exam(
        teacher, PAPER.replace("才算赢了自己", "才能____").removesuffix("半途而废") + "半途而废；如愿以偿"
    )
    start_exam(pupil, slips[0])
    first, status = pupil.get_by_label("Blank 1"), pupil.locator("[data-save-status]")
    option = find_question(pupil, ".choice").nth(2)
    pupil.context.set_offline(True)
    option.click()
    expect(status).to_contain_text("not saved. Check the connection")
    pupil.context.set_offline(False)
    press(pupil, "Check and hand in")
    pupil.locator(".positions .answered").click()
    expect(option).to_have_attribute("aria-pressed", "true")

    find_question(pupil, ".typed")
    address = pupil.url
    first.fill("虎头蛇尾")
    expect(status).to_contain_text("Your answer is saved")

    pupil.context.set_offline(True)
    first.fill("半途而废")
    press(pupil, "Check and hand in")
    expect(status).to_contain_text("not saved. Check the connection")
    assert pupil.url == address
    pupil.context.set_offline(False)
    press(pupil, "Check and hand in")
    expect(pupil.locator("main")).to_contain_text("1 question has no answer")
    pupil.goto(address)
    expect(first).to_have_value("半途而废")

    first.fill("bantu")
    expect(status).to_contain_text("not saved. Write the idiom in Chinese characters")
    press(teacher, "Change or delete")
    press(teacher, "Delete the assignment")
    teacher.get_by_role("button", name="Delete the assignment").click()
    checked(teacher, "高一（3）班")
    first.fill("半途而废")
    checked(pupil, "This assignment has been deleted")
