"""The steps under "Presenting live" in docs/teaching.md store every edit."""

import pytest
from nbformat import v4

from benchmarks.explorers import serve_notebooks


@pytest.fixture(scope="module")
def address():
    cell = v4.new_code_cell("6 * 7", metadata={"slideshow": {"slide_type": "slide"}})
    with serve_notebooks(trusted=[cell], untrusted=[cell]) as address:
        yield address


def open_notebook(page, url):
    page.context.set_default_timeout(90_000)
    page.goto(f"{url}&reset")
    page.get_by_text("| Idle").wait_for()


def choose_menu_item(page, *names):
    for name in names:
        page.locator(".lm-MenuBar-itemLabel, .lm-Menu-itemLabel").get_by_text(
            name, exact=True
        ).click()


def edit_and_run_cell(page):
    page.locator(".jp-Cell .cm-content").click()
    page.keyboard.press("End")
    page.keyboard.type("0")
    page.keyboard.press("ControlOrMeta+Enter")
    page.locator(".jp-OutputArea").get_by_text("420").wait_for()


def expect_save(page):
    return page.expect_response(
        lambda response: response.request.method == "PUT" and ".ipynb" in response.url
    )


def assert_edit_is_stored(page, url):
    (cell,) = page.request.get(url).json()["content"]["cells"]
    assert cell["source"] == "6 * 70"
    assert cell["outputs"][0]["data"] == {"text/plain": "420"}


def test_presentation_mode_asks_to_save_an_edit_on_closing(tab, address):
    page = tab.page
    open_notebook(page, address("lab/tree/trusted.ipynb"))
    choose_menu_item(page, "View", "Appearance", "Presentation Mode")
    edit_and_run_cell(page)
    choose_menu_item(page, "File", "Close Tab")
    with expect_save(page):
        page.get_by_role("dialog").get_by_role("button", name="Save").click()
    assert_edit_is_stored(page, address("api/contents/trusted.ipynb"))


def test_rise_in_a_tab_of_its_own_saves_an_edit(tab, address):
    page = tab.page
    open_notebook(page, address("lab/tree/untrusted.ipynb"))
    page.keyboard.press("ControlOrMeta+Shift+c")
    page.keyboard.type("Open as Reveal Slideshow")
    with page.expect_popup() as opened:
        page.get_by_text("Open as Reveal Slideshow").click()
    choose_menu_item(page, "File", "Close Tab")
    page.locator(".jp-Notebook").wait_for(state="detached")
    slideshow = opened.value
    slideshow.locator(".reveal.ready").wait_for()
    edit_and_run_cell(slideshow)
    with expect_save(slideshow):
        slideshow.keyboard.press("ControlOrMeta+s")
    slideshow.close()
    assert_edit_is_stored(page, address("api/contents/untrusted.ipynb"))
