"""`course quiz --pdf`, read back from the PDF files."""

import contextlib
import re

from nbformat import v4
from pypdf import PdfReader

from regression_course.publish.quiz import build
from support.files import save_notebook

DEFINITION = """
from regression_course.exercises import define_task
define_task("1", 2 * x, {"You squared it.": x * x})
"""


def test_each_variant_has_its_own_sheet_of_paper_and_its_key(
    tmp_path, browser, monkeypatch
):
    monkeypatch.setattr(
        build, "launch_browser", lambda: contextlib.nullcontext(browser)
    )
    path = save_notebook(
        tmp_path / "a.ipynb",
        v4.new_code_cell("rng = None", metadata={"tags": ["variant"]}),
        v4.new_code_cell("x = rng.integers(100, 999)"),
        v4.new_markdown_cell("### Task 1\nDouble {{ x }}."),
        v4.new_markdown_cell("The worked solution."),
        v4.new_code_cell(DEFINITION),
    )
    build.build_quiz(path, tmp_path / "quiz", variant_count=3, pdf=True)
    sheets, key = (
        [" ".join(page.extract_text().split()) for page in PdfReader(pdf).pages]
        for pdf in (tmp_path / f"quiz/a-{n}.pdf" for n in ("sheets", "marking-key"))
    )
    assert sheets[1::2] == ["", ""]  # the back of each two-sided sheet
    rows = re.findall(r"Variant (\d) .*?Task 1 1 (\d+) .*? (\d+): You", "".join(key))
    for text, (number, answer, mistake) in zip(sheets[::2], rows, strict=True):
        x = int(re.search(r"Double (\d+)", text)[1])
        assert (int(answer), int(mistake)) == (2 * x, x * x)
        assert f"Variant {number}" in text and "solution" not in text
