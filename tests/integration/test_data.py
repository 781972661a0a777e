"""The data files, and what happens when one is changed."""

import hashlib
import importlib.util
import shutil
import subprocess
import sys

import pytest

from support import exact
from support.lectures import ROOT, get_lecture_path

CARS = "data/auto-mpg/auto-mpg.data"


@pytest.fixture
def course(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    shutil.copy(ROOT / "helpers.py", tmp_path)
    return tmp_path


def import_helpers(directory):
    spec = importlib.util.spec_from_file_location("helpers", directory / "helpers.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_the_cars_are_the_published_file():
    assert hashlib.sha256((ROOT / CARS).read_bytes()).hexdigest() == (
        "48b830e11feee5572525f8f1691ddb9d38d3d7b7063edcd8fca672c2a5e17d8d"
    )
    helpers = import_helpers(ROOT)
    is_missing = helpers.load_cars(complete=False).isna().any(axis=1)
    assert list(is_missing.index[is_missing] + 1) == [33, 127, 331, 337, 355, 375]
    for name, values in exact.CARS.items():
        assert list(helpers.load_cars()[name]) == [float(value) for value in values]


@pytest.mark.parametrize(
    ("name", "load"),
    [
        (CARS, "load_cars"),
        *(
            (f"data/{name}.csv", f"load_{name}")
            for name in ("anscombe", "engel", "penguins")
        ),
    ],
)
def test_a_damaged_or_missing_file_is_named(course, name, load):
    load, path = getattr(import_helpers(course), load), course / name
    original, table = path.read_bytes(), load()
    path.write_bytes(b"\xef\xbb\xbf" + original.replace(b"\n", b"\r\n").rstrip())
    assert load().equals(table)
    for damaged in b"", original[:200], original.replace(b"8.", b"9.", 1):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match=f"{path.name} was changed.*git restore"):
            load()
    path.unlink()
    with pytest.raises(FileNotFoundError, match=f"{path.name} is missing.*course copy"):
        load()


def test_nbval_fails_once_one_cars_mpg_is_altered(course):
    original = (course / CARS).read_bytes()
    altered = original.replace(b"18.0", b"19.0", 1)
    (course / CARS).write_bytes(altered)
    # Let the altered file pass the loader, so that it is nbval that must notice.
    old, new = (hashlib.sha256(data).hexdigest() for data in (original, altered))
    source = (course / "helpers.py").read_text("utf-8")
    (course / "helpers.py").write_text(source.replace(old, new), "utf-8")
    (course / "notebooks").mkdir()
    notebook = shutil.copy(get_lecture_path("2.1"), course / "notebooks")
    command = ["pytest", "-c", ROOT / "pyproject.toml", "--rootdir", course, notebook]
    run = subprocess.run(
        [sys.executable, "-m", *command], capture_output=True, cwd=course, check=False
    )
    assert run.returncode == 1
    assert b"w0 = 39.9359" in run.stdout  # the stored line, in the report's diff
    assert b"mismatch 'stdout'" in run.stdout
    assert b"mismatch 'text/plain'" in run.stdout  # a figure's data
    assert b"caused an exception" not in run.stdout
