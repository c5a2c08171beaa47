"""One whole game on the real server, with every way of losing one's place."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from chengyu_site.tests.accessibility import barriers
from chengyu_site.tests.visitors import Visitor

PROJECTOR = {"width": 1280, "height": 720}
PAPER = """1．壁画早已完工，他偏要在墙角补上两只仙鹤，实在是____。
A．锦上添花  B．画蛇添足  C．雪中送炭  D．画龙点睛
【答案】B
2．在横线处填写恰当的成语。
长跑最怕____，咬牙跑完最后一圈才算赢了自己。
【答案】半途而废"""
STAGE = "stage => [parseFloat(getComputedStyle(stage).fontSize), stage.scrollHeight > stage.clientHeight]"


@pytest.fixture
def site(own_site):
    """In place of the shared one, because the test kills it."""
    return own_site


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def sees(page, text):
    expect(page.locator("main")).to_contain_text(text)


def open_room(site, new_page):
    visitor = Visitor(site).register("teacher")
    page = new_page(viewport=PROJECTOR)
    page.context.add_cookies(
        [{"name": n, "value": v, "url": site.url} for n, v in visitor.session.cookies.items()]
    )
    preview = visitor.post("/sets/import/", {"text": PAPER}, allow_redirects=False).headers["Location"]
    page.goto(visitor.post(preview, {"title": "第一课"}).url)
    page.get_by_role("link", name="Play it live").click()
    press(page, "Open the room")
    return page, page.locator(".code").inner_text()


def join(page, code, name):
    page.goto("/live/")
    page.get_by_label("Game code").fill(code)
    press(page, "Join the game")
    page.get_by_label("Name").fill(name)
    press(page, "Join the game")
    sees(page, name)
    return page


def test_a_whole_game_survives_reloads_lost_wifi_a_closed_tab_and_a_restart(site, new_page):
    with ExitStack() as servers:
        servers.enter_context(site.serving())
        screen, code = open_room(site, new_page)
        lin, zhang = join(new_page(), code, "小雨"), join(new_page(), code, "张伟")
        sees(screen, "张伟")
        assert screen.locator(".lobby img").evaluate("image => image.naturalWidth")

        screen.get_by_role("button", name="Start").dblclick(delay=80)
        press(lin, "画蛇添足")
        sees(lin, "Your answer is in")
        lin.reload()
        expect(lin.get_by_role("button", name="画蛇添足")).to_have_attribute("aria-pressed", "true")
        sees(zhang, "壁画")
        zhang.context.set_offline(True)
        press(zhang, "锦上添花")
        sees(zhang, "Not sent yet")
        zhang.context.set_offline(False)
        sees(zhang, "Your answer is in")
        expect(zhang.locator("#connection")).to_be_hidden()
        sees(screen, "2/2 answered")
        size, overflows = screen.locator("[data-fit]").evaluate(STAGE)
        assert size > 60 and not overflows
        assert barriers(lin) == []

        press(screen, "Show the votes")
        sees(screen, "Tie")
        press(screen, "Discuss and vote again")
        sees(zhang, "Talk it over")
        press(zhang, "画蛇添足")
        sees(screen, "1/2 answered")
        press(screen, "Show the votes")
        press(screen, "Show the system’s choice")
        expect(screen.locator(".lines mark").first).to_be_visible()
        press(screen, "Show the answer")
        sees(screen, "Class 1 :")
        sees(zhang, "Your score 1")
        assert barriers(screen) == []

        teacher = screen.context
        screen.close()
        screen = teacher.new_page()
        screen.goto("/live/")
        screen.get_by_role("link", name="第一课").click()
        screen.wait_for_selector("[data-fit][style]")
        screen.keyboard.press("PageDown")
        sees(screen, "Top five")
        press(screen, "Next question")

        late = join(new_page(java_script_enabled=False), code, "迟到")
        late.get_by_label("Your idiom").fill("半途而廢")
        press(late, "Answer")
        sees(late, "Your answer is in")
        lin.get_by_label("Your idiom").fill("半途")
        lin.reload()
        expect(lin.get_by_label("Your idiom")).to_have_value("半途")
        late.goto("about:blank")

        site.kill()
        lin.get_by_label("Your idiom").fill("半途而废")
        press(lin, "Answer")
        sees(lin, "Not sent yet")
        servers.enter_context(site.serving())
        sees(lin, "Your answer is in")
        sees(screen, "2/3 answered")
        press(screen, "Show the votes")
        expect(screen.locator(".options .count")).to_have_text("2")
        for name in ("Show the system’s choice", "Show the answer", "See the result"):
            press(screen, name)
        sees(screen, "Class 2 :")
        sees(lin, "Your score 2")
        sees(zhang, "Your score 1")
        screen.get_by_role("link", name="See the report").click()
        expect(screen.get_by_role("row", name="迟到")).to_contain_text("1/2")
