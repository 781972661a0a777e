"""`course book`, read back from the PDF."""

import re

import pytest
from nbformat import v4
from pypdf import PdfReader

from support.files import run_course, save_notebook, write_files

CONFIG = """
[course]
title = "Tom & <Jerry>"
term = "Summer 2027"
[release.lectures]
"2.1" = 2020-01-01
"3.1" = 2020-01-01
[release.solutions]
"2.1" = 2999-01-01
"""
OWN_TITLE = "Own a\\b }"  # special characters in the footer's CSS string
LONG_LINE = " + ".join(f"x{number}" for number in range(60))
COLUMNS = [f"column{number}" for number in range(30)]
WIDE_TABLE = "|".join(COLUMNS) + "\n" + "|".join(["---"] * len(COLUMNS))
# Each listing moves to the top of a page, with its heading.
LISTINGS = [f"### Listing {n}\n\n- " + "line<br>" * 30 for n in range(2)]


@pytest.fixture(scope="module")
def book(tmp_path_factory, browser):
    root = tmp_path_factory.mktemp("course")
    write_files(root, {"course.toml": CONFIG, "helpers.py": ""})
    sections = [f"## Part {n}\n\n" + "A note. " * (60 + 37 * n) for n in range(12)]
    for name, sources in {
        "2.1-a": [
            "# First\n[There](3.1-ä.ipynb#Part-1) [early](2.2-b.ipynb)",
            *sections,
        ],
        "2.2-b": ["# Withheld\nzebra"],
        "3.1-ä": [
            f"# {OWN_TITLE}",
            *sections[:2],
            *LISTINGS,
            WIDE_TABLE,
            f"```python\n{LONG_LINE}\n```",
        ],
        "solutions/2.1-a": ["# Solution\nzebra"],
    }.items():
        cells = map(v4.new_markdown_cell, sources)
        save_notebook(root / f"notebooks/{name}.ipynb", *cells)
    run = run_course("book", "--out", "book.pdf", "--solutions", cwd=root)
    assert run.returncode == 0, run.stderr
    return PdfReader(root / "book.pdf")


def get_lines(page):
    return [" ".join(line.split()) for line in page.extract_text().splitlines()]


def test_the_contents_give_the_page_of_each_heading(book):
    assert get_lines(book.pages[0]) == ["Tom & <Jerry>", "Summer 2027"]
    contents = "\n".join(get_lines(book.pages[1]))
    entries = re.findall(r"^(First|Own.*|Part \d+) (\d+)$", contents, re.MULTILINE)
    assert len(entries) == 16 and "Chapter 3: Lectures" in contents
    title = None
    for heading, number in entries:
        lines = get_lines(book.pages[int(number) - 1])
        title = heading if not heading.startswith("Part") else title
        assert lines.pop(0).removeprefix(number).strip() == title  # the footer
        assert heading in lines[:-1]  # some text follows it on its page


def test_links_and_bookmarks_lead_to_their_page(book):
    bookmarks = {
        item.title: item for item in book.outline if not isinstance(item, list)
    }
    first, own = (
        book.get_destination_page_number(bookmarks[n]) for n in ("First", OWN_TITLE)
    )
    (link,) = book.pages[first].annotations
    target = book.named_destinations[link["/Dest"]]
    assert book.get_destination_page_number(target) == own


def test_each_heading_has_one_bookmark_with_its_text(book):
    def list_titles(item):
        is_group = isinstance(item, list)
        return [t for i in item for t in list_titles(i)] if is_group else [item.title]

    parts = [f"Part {n}" for n in range(12)]
    assert list_titles(book.outline) == [
        *["Contents", "First", *parts],
        *[OWN_TITLE, *parts[:2], "Listing 0", "Listing 1"],
    ]


def test_nothing_is_cut_off_and_nothing_withheld_is_printed(book):
    text = "".join("".join(page.extract_text().split()) for page in book.pages)
    assert LONG_LINE.replace(" ", "") in text
    assert "".join(COLUMNS) in text
    assert "zebra" not in text
