"""Smoke tests of the site and its decks in Firefox and WebKit, through WebDriver."""

import contextlib
import os
import shutil
import subprocess
import sys

import pytest
from selenium import webdriver
from selenium.common import NoSuchFrameException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from regression_course.layout import CourseLayout
from regression_course.publish.site.build import build_site
from support.browser import serve_directory, skip_unless_ci
from support.files import write_files
from support.lectures import ROOT

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="WebKitGTK needs Linux"),
    # Selenium's WebKitGTK class uses a deprecated argument of Selenium itself.
    pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning"),
]
LECTURE = "2.1-simple-regression"


def find_program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return skip_unless_ci(f"{names[0]} is not on the PATH. .ci/run installs it.")


@contextlib.contextmanager
def launch_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = find_program("firefox-esr", "firefox")
    options.add_argument("-headless")
    service = webdriver.FirefoxService(find_program("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextlib.contextmanager
def launch_webkit():
    """WebKitGTK has no headless mode, so it gets a virtual X display."""
    path = find_program("WebKitWebDriver")
    command = [find_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            display = f":{server.stdout.readline().strip()}"
            env = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11"}
            service = webdriver.WebKitGTKService(path, env=env)
            with webdriver.WebKitGTK(service=service) as driver:
                yield driver
        finally:
            server.terminate()


@pytest.fixture(scope="module", params=[launch_firefox, launch_webkit])
def driver(request):
    with request.param() as started:
        started.implicitly_wait(60)
        yield started


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    names = [
        "helpers.py",
        f"notebooks/{LECTURE}.ipynb",
        f"notebooks/exercises/{LECTURE}.ipynb",
        "notebooks/exercises/key/2.1.json",
    ]
    write_files(root, {name: (ROOT / name).read_bytes() for name in names})
    build_site(CourseLayout(root), root / "site")
    return root / "site"


def find_element(driver, selector):
    return driver.find_element(By.CSS_SELECTOR, selector)


def wait_until(driver, expression):
    # WebKitWebDriver raises NoSuchFrameException if the page unloads during a command.
    wait = WebDriverWait(driver, 60, 0.1, ignored_exceptions=[NoSuchFrameException])
    wait.until(lambda _: driver.execute_script(f"return {expression}"), expression)


def press_keys(driver, *keys):
    ActionChains(driver).send_keys(*keys).perform()


def show_slide(driver, selector):
    """Go to the first slide with an element that matches `selector`, with all steps."""
    driver.execute_script(
        "const isMatch = (slide) => slide.querySelector(arguments[0]);"
        "Reveal.slide(Reveal.getSlides().findIndex(isMatch), 0, 99)",
        selector,
    )
    return find_element(driver, f"section.present {selector}")


def test_a_deck_steps_and_shows_formulas_and_shares_a_slider(driver, site):
    driver.get((site / f"slides/{LECTURE}.html").as_uri())
    driver.execute_script("return deckReady")
    press_keys(driver, Keys.SPACE)
    wait_until(driver, "Reveal.getProgress() > 0")
    formula = show_slide(driver, ".page .math.display")
    assert find_element(formula, "svg:has(path)").rect["height"] > 10

    show_slide(driver, ".explorer")
    slider = find_element(driver, "section.present .explorer.live input")
    slider.send_keys(Keys.END)
    is_at_maximum = (
        "document.querySelector('section.present .explorer svg')"
        "?.textContent.includes('intercept w₀: 55.00')"
    )
    wait_until(driver, is_at_maximum)
    projector = driver.current_window_handle
    press_keys(driver, "s")
    WebDriverWait(driver, 60).until(lambda _: len(driver.window_handles) == 2)
    driver.switch_to.window(*set(driver.window_handles) - {projector})
    wait_until(driver, is_at_maximum)
    driver.close()
    driver.switch_to.window(projector)


def test_a_deck_links_to_its_sheet_which_checks_a_task(driver, site):
    with serve_directory(site) as url:
        driver.get(f"{url}/slides/{LECTURE}.html")
        driver.execute_script("return deckReady")
        show_slide(driver, ".page a[href*='exercises/']").click()
        wait_until(driver, "'pageReady' in window")
        driver.execute_script("return pageReady")
        form = find_element(driver, ".task[data-id='2.1.1']")
        assert find_element(driver, "article .math svg:has(path)").rect["height"] > 5
        field = find_element(form, "input")
        # WebKitWebDriver does not scroll to a field that it is to clear.
        driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", field)
        # The variance of 1, 2, 4, 5 and 8 is (9 + 4 + 0 + 1 + 16) / 5.
        for answer, status in ("7.5", "not right yet"), ("6,0", "right"):
            field.clear()
            field.send_keys(answer, Keys.ENTER)
            assert form.get_dom_attribute("data-status") == status
