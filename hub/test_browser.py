"""The hub with TLS, subdomains and default settings, in Chromium. Run with .ci/hub."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import nbformat
import psutil
import pytest
from loopback import publish_changes, run_hub, wait_until
from playwright.sync_api import expect, sync_playwright

LECTURE = "notebooks/2.1-simple-regression.ipynb"
COPY_DIRECTORY = "regression-course"
expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def hub():
    with run_hub(["anna", "ben.k", "root"], tls=True) as hub:
        yield hub


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND"],
        )


@contextmanager
def submit_login(browser, hub, username, password=None, link=None):
    """Follow the course link in a new browser profile, and submit the login form."""
    with browser.new_context(ignore_https_errors=True) as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.goto(link or hub.link)
        page.fill("[name=username]", username)
        page.fill("[name=password]", password or hub.passwords[username])
        page.click("#login_submit")
        yield page


@contextmanager
def open_lab(browser, hub, username, link=None):
    with submit_login(browser, hub, username, link=link) as page:
        page.wait_for_url("**/lab/**")
        yield page


def get_server_url(page):
    return page.url.split("/lab")[0]


def open_lecture(page):
    page.goto(f"{get_server_url(page)}/lab/tree/{COPY_DIRECTORY}/{LECTURE}?reset")
    expect(page.locator(".jp-StatusBar-Widget")).to_contain_text("| Idle")


def click_menu_item(page, menu_name, item_name):
    page.get_by_role("menuitem", name=menu_name, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item_name, exact=True).click()


def save_until(page, path, condition):
    """Save the open notebook until the complete file satisfies `condition`."""

    def is_saved():
        page.keyboard.press("Control+s")
        page.wait_for_timeout(1000)
        text = path.read_text("utf-8")
        return text.endswith("\n}\n") and condition(text)

    wait_until(is_saved)


def edit_cells(path, edit):
    notebook = nbformat.read(path, 4)
    edit(notebook.cells)
    nbformat.write(notebook, path)


def clear_outputs(cells):
    for cell in cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)


def test_link_opens_a_lecture_that_runs(browser, hub):
    # With no stored outputs, the number can only come from the student's kernel.
    edit_cells(hub.repository / LECTURE, clear_outputs)
    publish_changes(hub.repository)
    with open_lab(browser, hub, "anna") as page:
        expect(page.locator(".jp-Notebook h1").first).to_contain_text("2.0")
        lecture = hub.get_home("anna") / COPY_DIRECTORY / LECTURE
        assert "output_type" not in lecture.read_text("utf-8")
        open_lecture(page)
        click_menu_item(page, "Run", "Run All Cells")
        save_until(page, lecture, lambda text: '"execution_count": null' not in text)

        cells = nbformat.read(lecture, 4).cells
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        assert all(output.output_type != "error" for output in outputs)
        assert any("39.9359" in output.get("text", "") for output in outputs)

        kernel = hub.find_process("anna", "ipykernel")
        connections = kernel.net_connections("tcp")
        # None of the kernel's five channels; ipykernel has one port for its forks.
        assert sum(each.status == psutil.CONN_LISTEN for each in connections) <= 1
        # The limits apply although settings.toml does not mention them.
        limits = Path(f"/proc/{kernel.pid}/limits").read_text("ascii")
        assert re.search(rf"Max data size +{2**31} +{2**31} ", limits)
        assert re.search(r"Max processes +512 +512 ", limits)


@pytest.mark.parametrize("username", ["unlisted", "anna"])
def test_another_students_password_is_rejected(browser, hub, username):
    with submit_login(browser, hub, username, hub.passwords["ben.k"]) as page:
        expect(page.locator(".login_error")).to_contain_text("Invalid")
        page.goto(hub.link)
        assert "/hub/login" in page.url
    assert not hub.get_home("unlisted").exists()


def test_student_cannot_read_another_students_files(browser, hub):
    with (
        submit_login(browser, hub, "anna") as owner_page,
        open_lab(browser, hub, "root") as other_page,
    ):
        owner_page.wait_for_url("**/lab/**")
        assert owner_page.url.split("/")[2] != other_page.url.split("/")[2]
        (hub.get_home("anna") / "private.txt").write_text("my notes", "utf-8")
        file_url = f"{get_server_url(owner_page)}/files/private.txt"
        assert owner_page.goto(file_url).text() == "my notes"
        assert other_page.goto(file_url).status == 403

    # The student named "root" has an unprivileged account.
    server = hub.find_process("root", "jupyterhub-singleuser")
    identity = {"user": server.uids().real, "group": server.gids().real}

    def can_read(path):
        assert path.exists()
        result = subprocess.run(["test", "-r", path], extra_groups=[], **identity)
        return result.returncode == 0

    own_lecture = hub.get_home("root") / COPY_DIRECTORY / LECTURE
    assert can_read(own_lecture)
    assert own_lecture.stat().st_mode & 0o077 == 0
    assert not can_read(hub.get_home("anna"))
    assert not can_read(hub.get_home("anna") / COPY_DIRECTORY / LECTURE)
    assert not can_read(hub.state_directory / "students.txt")


def test_update_reaches_a_running_server_and_keeps_edits(browser, hub):
    repository, copy = hub.repository, hub.get_home("ben.k") / COPY_DIRECTORY
    with open_lab(browser, hub, "ben.k", hub.released_link) as page:
        open_lecture(page)
        page.locator(".jp-CodeCell .cm-content:visible").first.click()
        page.keyboard.press("Control+End")
        page.keyboard.type("  # my answer is 42")
        save_until(page, copy / LECTURE, lambda text: "my answer is 42" in text)
        page.goto("about:blank")
        edited_content = (copy / LECTURE).read_bytes()
        server = hub.find_process("ben.k", "jupyterhub-singleuser")

        # In the second iteration, the instructor amends the published commit.
        for text, options in (("# news", []), ("# correction", ["--amend"])):
            edit_cells(
                repository / LECTURE,
                lambda cells, source=text: cells[2].update(source=source),
            )
            (repository / "data/news.txt").write_text(text, "utf-8")
            with (repository / "helpers.py").open("a", encoding="utf-8") as helpers:
                print(text, file=helpers)
            publish_changes(repository, *options)
            page.goto(hub.link)
            expect(page.get_by_text(f"Kept your {LECTURE}")).to_be_visible()

            assert (copy / LECTURE).read_bytes() == edited_content
            new_version = (copy / LECTURE).with_suffix(".new.ipynb")
            assert new_version.read_bytes() == (repository / LECTURE).read_bytes()
            for path in (copy / LECTURE, new_version):
                nbformat.validate(nbformat.read(path, 4))
            for name in ("helpers.py", "data/news.txt"):
                assert (copy / name).read_bytes() == (repository / name).read_bytes()
        assert server.is_running()
        page.get_by_role("link", name="Open the course").click()
        page.wait_for_url("**/lab/**")
