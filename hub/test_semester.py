"""Release dates on the hub, with a course of a few cells. Run with .ci/hub."""

import datetime
import shutil
import subprocess
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from course_hub import publisher as publisher_module
from course_hub.mirror import remove_mirror
from course_hub.publisher import Publisher
from course_link import download_zip
from loopback import create_repository, publish_changes, run_git, run_hub, wait_until
from loopback_client import StudentClient

from regression_course.errors import CourseError
from regression_course.translation.messages import LANGUAGE_FILE

LECTURE, SHEET = "notebooks/2.1-lines.ipynb", "notebooks/exercises/2.1-lines.ipynb"
SOLUTION, HANDOUT = "notebooks/solutions/2.1-lines.ipynb", "handouts/week [1].txt"
WEEK_1 = {"helpers.py", LECTURE, SHEET, HANDOUT}
WITHHELD = {
    SOLUTION: "SECRET-solution",
    "notebooks/2.2-planes.ipynb": "SECRET-lecture",
    "notebooks/assignments/exam.ipynb": "SECRET-assignment",
}
CONFIG = """
[course]
include = ["handouts/*"]
[release.lectures]
"2.1" = 2000-01-01
[release.solutions]
"2.1" = {}
"""
# A kernel runs this to print the secrets in all that its account can read: the files
# under `root`, git's compressed objects, its environment and the hub's zip.
PRINT_READABLE_SECRETS = """
import io, os, pathlib, re, subprocess, urllib.request, zipfile
contents = [str(os.environ).encode()]
for directory, _, names in pathlib.Path(root).walk():
    paths = [directory / name for name in names if os.access(directory / name, os.R_OK)]
    contents += [path.read_bytes() for path in paths if path.is_file()]
    if directory.name == ".git":
        command = "git --git-dir=. cat-file --batch-all-objects --batch".split()
        contents.append(subprocess.check_output(command, cwd=directory))
with urllib.request.urlopen(os.environ["COURSE_ZIP_URL"]) as response:
    archive = zipfile.ZipFile(io.BytesIO(response.read()))
contents += map(archive.read, archive.namelist())
secrets = re.findall(rb"SECRET-[a-z]+", b" ".join(contents))
print(b" ".join(secrets).decode())
"""


def write_file(path, text):
    """Write `text`, as the only cell if `path` is a notebook."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".ipynb":
        cells = [nbformat.v4.new_code_cell(text)]
        text = nbformat.writes(nbformat.v4.new_notebook(cells=cells))
    path.write_text(text, "utf-8")


def read_cell(path):
    return nbformat.read(path, 4).cells[0].source


def list_names(directory):
    paths = [path for path in directory.rglob("*") if path.is_file()]
    return {str(path.relative_to(directory)) for path in paths}


def find_readable_secrets(client):
    with client.start_kernel() as kernel:
        kernel.execute_code(f"root = {str(client.hub.directory)!r}")
        return set(kernel.execute_code(PRINT_READABLE_SECRETS).split())


def download_names():
    names = {name.partition("/")[2] for name in download_zip().namelist()}
    return names - {".course-record.json", "README.md", "course.toml"}


@pytest.fixture
def course_root(tmp_path):
    root = tmp_path / "course"
    files = dict.fromkeys(WEEK_1, "# week 1") | WITHHELD
    for name, text in (files | {"course.toml": CONFIG.format("2999-01-01")}).items():
        write_file(root / name, text)
    return root


@pytest.fixture
def publisher(course_root, tmp_path, monkeypatch):
    create_repository(course_root)
    with Publisher(str(course_root), tmp_path / "checkout") as publisher:
        threading.Thread(target=publisher.serve_forever).start()
        monkeypatch.setenv("COURSE_ZIP_URL", publisher.url)
        yield publisher
        publisher.shutdown()


def test_semester_keeps_the_answer_and_withholds_the_solution(course_root):
    with run_hub(["anna"], tls=False, subdomains=False, course_root=course_root) as hub:
        client, home = StudentClient(hub, "anna"), hub.get_home("anna")
        copy = home / "regression-course"
        assert list_names(copy) == WEEK_1 | {".course-record.json"}
        assert find_readable_secrets(client) == set()
        server = hub.find_process("anna", "jupyterhub-singleuser")
        assert str(hub.repository) not in f"{server.environ()} {server.cmdline()}"

        sheet_url = f"{client.server_url}/api/contents/{copy.name}/{SHEET}"
        model = client.session.get(sheet_url).json()
        model["content"]["cells"][0]["source"] = "slope = 42"
        client.session.put(sheet_url, json=model).raise_for_status()

        write_file(hub.repository / LECTURE, "# corrected")
        publish_changes(hub.repository)
        client.session.get(hub.link).raise_for_status()
        assert read_cell(copy / LECTURE) == "# corrected"
        assert find_readable_secrets(client) == set()

        # Version 0.1 left a mirror. It is gone before the student can run any code.
        run_git(home, "clone", "--quiet", hub.repository.as_uri(), ".course-mirror")
        owner = f"{home.name}:"
        subprocess.run(["chown", "-R", owner, home / ".course-mirror"], check=True)
        assert find_readable_secrets(client) == set(WITHHELD.values())
        client.stop_server()
        wait_until(lambda: not hub.list_processes())
        client = StudentClient(hub, "anna")
        assert find_readable_secrets(client) == set()
        assert not (home / ".course-mirror").exists()

        write_file(hub.repository / "course.toml", CONFIG.format('"soon"'))
        publish_changes(hub.repository)
        response = client.session.get(hub.link)
        assert response.status_code == 503
        assert f'href="/user/anna/lab/tree/{copy.name}/"' in response.text
        assert "has the value 'soon'" in hub.read_log()

        write_file(hub.repository / "course.toml", CONFIG.format("2000-01-15"))
        publish_changes(hub.repository)
        client.session.get(hub.released_link).raise_for_status()
        assert read_cell(copy / SOLUTION) == WITHHELD[SOLUTION]
        assert read_cell(copy / SHEET) == "slope = 42"
        assert read_cell(copy / LECTURE) == "# corrected"
        assert find_readable_secrets(client) == {"SECRET-solution"}


def test_release_date_takes_effect_without_a_commit(publisher, course_root):
    # UTC+14 is 26 hours ahead of UTC-12, so its date is always the later one.
    timezone = datetime.timezone(datetime.timedelta(hours=14))
    release_date = datetime.datetime.now(timezone).date()
    write_file(course_root / "course.toml", CONFIG.format(release_date))
    publish_changes(course_root)
    try:
        for posix_zone, expected in (("AAA12", set()), ("AAA-14", {SOLUTION})):
            with pytest.MonkeyPatch.context() as monkeypatch:
                monkeypatch.setenv("TZ", posix_zone)
                time.tzset()
                assert download_names() == WEEK_1 | expected
    finally:
        time.tzset()


def test_course_language_translates_the_release_without_its_catalogues(
    publisher, course_root
):
    config = CONFIG.format("2999-01-01").replace("]", ']\nlanguage = "de"', 1)
    catalogue = 'msgctxt "code"\nmsgid "week 1"\nmsgstr "Woche 1"\n'
    write_file(course_root / "course.toml", config)
    write_file(course_root / "translations/de/2.1-lines.po", catalogue)
    publish_changes(course_root)
    assert download_names() == WEEK_1 | {LANGUAGE_FILE}
    (directory,) = zipfile.Path(download_zip()).iterdir()
    notebook = nbformat.reads((directory / LECTURE).read_text("utf-8"), 4)
    assert notebook.cells[0].source == "# Woche 1"


def test_deleted_release_table_and_file_leave_the_checkout(publisher, course_root):
    assert download_names() == WEEK_1
    (course_root / "course.toml").unlink()
    (course_root / SHEET).unlink()
    publish_changes(course_root, "--amend")
    expected = {"helpers.py", LECTURE, SOLUTION, "notebooks/2.2-planes.ipynb"}
    assert download_names() == expected


def test_unreachable_repository_publishes_nothing(publisher, course_root, tmp_path):
    assert download_names() == WEEK_1
    course_root.rename(tmp_path / "moved")
    with pytest.raises(CourseError, match="503"):
        download_zip()
    (tmp_path / "moved").rename(course_root)
    assert download_names() == WEEK_1


def test_link_out_of_the_repository_is_rejected(publisher, course_root, caplog):
    private_path = course_root.with_name("students.txt")
    write_file(private_path, "anna password")
    (course_root / "handouts/link.txt").symlink_to(private_path)
    publish_changes(course_root)
    assert publisher.fetch_release() is None
    assert "handouts/link.txt links to a file outside" in caplog.text


def test_concurrent_requests_share_a_fetch(publisher, monkeypatch):
    fetch_repository, calls = publisher_module.fetch_repository, []

    def fetch_slowly(*arguments):
        calls.append(arguments)
        time.sleep(0.5)
        fetch_repository(*arguments)

    monkeypatch.setattr(publisher_module, "fetch_repository", fetch_slowly)
    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(lambda _: download_names(), range(20))) == [WEEK_1] * 20
    assert len(calls) < 10


def test_mirror_removal_keeps_the_students_files(course_root, tmp_path):
    create_repository(course_root)
    mirror = tmp_path / ".course-mirror"
    shutil.copytree(course_root, mirror)
    work = {SHEET: "slope = 42", "notebooks/solutions/my notes.ipynb": "# notes"}
    for name, text in work.items():
        write_file(mirror / name, text)
    (mirror / LECTURE).unlink()
    for _ in range(2):
        remove_mirror(tmp_path)
        assert {name: read_cell(mirror / name) for name in list_names(mirror)} == work
