from datetime import date, timedelta

from playwright.sync_api import expect

from chengyu_site.tests.accessibility import barriers


def test_a_candidate_sets_a_date_and_sits_a_paper_through_a_reload_and_a_dropped_network(page):
    page.goto("/exams/")
    page.fill("[name=date]", str(date.today() + timedelta(days=30)))
    page.click("text=Set the target")
    expect(page.locator("main")).to_contain_text("Today’s target: 0 of")
    page.locator("[value=gaokao].card").dblclick()
    expect(page.locator("[role=timer]")).to_contain_text("Time left")
    with page.expect_response(lambda response: response.status == 204):
        page.locator(".typed").first.fill("天方夜谭")
    page.reload()
    expect(page.locator(".typed").first).to_have_value("天方夜谭")
    found = barriers(page)

    page.click(".positions >> text=5")
    page.context.set_offline(True)
    page.locator(".choice").first.click()
    expect(page.locator("#failure")).to_be_visible()
    page.context.set_offline(False)
    page.click("text=Try again")
    expect(page.locator(".positions .answered")).to_have_count(2)
    expect(page.locator(".verdict")).to_have_count(0)

    page.click("text=Check and hand in")
    page.get_by_role("button", name="Hand in").dblclick()
    expect(page.locator(".figures")).to_contain_text("Time taken")
    found += barriers(page)
    page.locator(".excerpt").first.click()
    expect(page.locator(".mistakes .tag").first).to_be_in_viewport()
    page.click("text=Mine fits too")
    expect(page.locator("main")).to_contain_text("left out of both scores")
    assert found == []


def test_two_idioms_are_compared_from_the_search_and_drilled(page):
    page.goto("/idioms/?q=大相径庭+南辕北辙")
    page.click("text=Compare them side by side")
    first, second = (page.locator(".side-by-side h2").nth(index).bounding_box() for index in (0, 1))
    assert first["y"] == second["y"] and barriers(page) == []
    page.click("text=Drill these idioms")
    expect(page.locator(".question")).to_be_visible()


def test_no_option_breaks_inside_an_idiom(page):
    page.goto("/")
    page.click(".card[value=passage]")
    lines = """all => all.flatMap(({firstChild: text}) => [...text.data.matchAll(/\\S+/g)].map(word => {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length;
    }))"""
    for _ in range(5):
        expect(page.locator(".question")).to_be_visible()
        assert set(page.eval_on_selector_all(".choice .words", lines)) == {1}
        page.locator(".choice").first.click()
        page.click(".onward a")
