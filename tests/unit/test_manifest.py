"""A command replaces only the files that it wrote and that nobody changed."""

import errno
import hashlib
import json
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from regression_course.errors import CourseError
from regression_course.manifest import (
    SITE_MANIFEST,
    replace_files,
    write_atomically,
    write_with_checksum,
)
from support.files import read_files, write_files


def store_site(files, directory):
    replace_files(directory, files, SITE_MANIFEST)


@pytest.mark.parametrize(
    "foreign",
    ["index.html", "old/page.html", "new", "new/page.html/inside", SITE_MANIFEST],
)
def test_nothing_is_written_if_a_file_is_in_the_way_or_was_changed(tmp_path, foreign):
    store_site({"index.html": b"1", "old/page.html": b"1"}, tmp_path)
    (tmp_path / foreign).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / foreign).write_bytes(b"foreign")
    before = read_files(tmp_path)
    with pytest.raises(CourseError, match="Cannot write"):
        store_site(
            {"a.html": b"2", "index.html": b"2", "new/page.html": b"2"}, tmp_path
        )
    assert read_files(tmp_path) == before


def test_no_link_or_record_leads_out_of_the_directory(tmp_path):
    out, other = tmp_path / "site", tmp_path / "other"
    store_site({"page.html": b"1"}, other)
    out.mkdir()
    record = (other / SITE_MANIFEST).read_bytes()
    (out / SITE_MANIFEST).write_bytes(record.replace(b"page", b"../other/page"))
    with pytest.raises(CourseError):
        store_site({}, out)
    (out / SITE_MANIFEST).unlink()
    try:
        (out / "slides").symlink_to(other)
    except OSError:
        pytest.skip("This account may not make links.")
    with pytest.raises(CourseError):
        store_site({"slides/deck.html": b"2"}, out)
    assert read_files(other) == {"page.html": b"1", SITE_MANIFEST: record}


def test_interrupted_build_can_be_repeated(tmp_path):
    class Interrupted(dict):
        def __getitem__(self, name):
            if name == "b":
                raise KeyboardInterrupt
            return super().__getitem__(name)

    store_site({"a": b"1", "b": b"1"}, tmp_path)
    with pytest.raises(KeyboardInterrupt):
        store_site(Interrupted(a=b"2", b=b"2"), tmp_path)
    assert ((tmp_path / "a").read_bytes(), (tmp_path / "b").read_bytes()) == (
        b"2",
        b"1",
    )
    store_site({"a": b"3"}, tmp_path)
    assert read_files(tmp_path).keys() == {"a", SITE_MANIFEST}


trees = st.dictionaries(
    st.sampled_from(["a", "b", "c/d", "c/e/f"]), st.sampled_from([b"", b"1"])
)


@given(foreign=trees, sites=st.lists(trees, min_size=1, max_size=4))
def test_other_files_outlast_any_series_of_builds(tmp_path_factory, foreign, sites):
    out = tmp_path_factory.mktemp("out")
    for name, content in foreign.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
    expected = foreign
    for site in sites:
        if site | foreign == foreign | site:
            store_site(site, out)
            expected = foreign | site
        else:
            with pytest.raises(CourseError):
                store_site(site, out)
        assert read_files(out) | {SITE_MANIFEST: b""} == expected | {SITE_MANIFEST: b""}


def test_the_released_formats_are_recognised(tmp_path):
    record = {"files": {"index.html": [hashlib.sha256(b"old").hexdigest()]}}
    deck = b"old" + b"\n<!-- course slides %08x -->\n" % zlib.crc32(b"old")
    write_files(
        tmp_path,
        {SITE_MANIFEST: json.dumps(record), "index.html": "old", "a.html": deck},
    )
    store_site({"index.html": b"new"}, tmp_path)
    write_with_checksum(tmp_path / "a.html", b"new")
    assert [read_files(tmp_path)[name][:3] for name in ("index.html", "a.html")] == [
        b"new"
    ] * 2


def test_a_locked_file_is_named_and_no_temporary_file_remains(tmp_path, monkeypatch):
    def refuse_replace(source, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(source))

    monkeypatch.setattr(Path, "replace", refuse_replace)
    with pytest.raises(PermissionError) as raised:
        write_atomically(tmp_path / "a.pdf", b"new")
    assert raised.value.filename == str(tmp_path / "a.pdf")
    assert read_files(tmp_path) == {}
