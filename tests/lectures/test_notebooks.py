"""What every lecture must satisfy and nbval does not check."""

import copy
import re

import pytest

from support.lectures import (
    LECTURES,
    ROOT,
    SHEETS,
    SOLUTIONS,
    get_code_cells,
    get_lecture_path,
    get_text_output,
    load_notebook,
)
from support.quoted_numbers import extract_numbers, find_unsupported_numbers

NOTEBOOKS = [*LECTURES, *SHEETS, *SOLUTIONS]
each_lecture = pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)
each_notebook = pytest.mark.parametrize(
    "path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}"
)


def get_images(cell):
    return [out for out in cell.outputs if "image/png" in out.get("data", {})]


@each_notebook
def test_nbval_compares_every_cell(path):
    cells = get_code_cells(load_notebook(path))
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        assert "NBVAL_" not in cell.source
        for tag in cell.metadata.get("tags", []):
            assert not tag.startswith(("nbval", "raises-exception"))


@each_notebook
def test_outputs_are_clean_and_whole(path):
    notebook = load_notebook(path)
    for cell in get_code_cells(notebook):
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
    assert not re.search(
        r"\brows x \d+ columns| at 0x|<Axes", get_text_output(notebook)
    )
    assert str(ROOT) not in get_text_output(notebook)
    assert path.stat().st_size < 2_000_000


@each_notebook
def test_starts_with_the_same_cell(path):
    first = get_code_cells(load_notebook(get_lecture_path("2.1")))[0]
    assert get_code_cells(load_notebook(path))[0].source == first.source


@each_notebook
def test_quoted_numbers_come_from_outputs(path):
    # A blank sheet's prose is its solution's, and so are the literals that back it.
    source = path.parents[1] / "solutions" / path.name
    notebook = load_notebook(source if path.parent.name == "exercises" else path)
    assert find_unsupported_numbers(notebook, path.parent) == []


@pytest.mark.parametrize("drifted", ["0.1579", "0.158", "-39.9359", "11806"])
def test_a_drifted_number_is_caught(drifted):
    notebook = copy.deepcopy(load_notebook(get_lecture_path("2.1")))
    notebook.cells[0].source += f" The result is {drifted}."
    found = {
        number for number, _ in find_unsupported_numbers(notebook, ROOT / "notebooks")
    }
    assert found == extract_numbers(drifted)


@each_notebook
def test_links_lead_somewhere(path):
    prose = "\n".join(
        c.source for c in load_notebook(path).cells if c.cell_type == "markdown"
    )
    for file, anchor in re.findall(r"\]\(([^)#]+\.(?:ipynb|md))(?:#(\S+?))?\)", prose):
        assert (path.parent / file).is_file()
        if anchor:
            assert not {*"`$*"} & {*anchor}  # JupyterLab's anchors have no markup
            target = "\n".join(
                cell.source for cell in load_notebook(path.parent / file).cells
            )
            headings = re.findall(r"^#+ (.+)$", target, re.MULTILINE)
            assert anchor in [heading.replace(" ", "-") for heading in headings]


@each_notebook
def test_every_figure_has_its_own_alt_text(path):
    for cell in get_code_cells(load_notebook(path)):
        assert len(get_images(cell)) <= 1
        for picture in get_images(cell):
            assert len(cell.metadata.get("alt", "").split()) >= 8, cell.source
            assert picture.metadata["image/png"]["alt"] == cell.metadata.alt


@each_lecture
def test_every_cell_has_a_slide_type(path):
    kinds = {cell.metadata.slideshow.slide_type for cell in load_notebook(path).cells}
    assert kinds <= {"slide", "subslide", "fragment", "notes", "skip"}


@each_lecture
def test_code_cells_are_short_and_the_prose_avoids_filler(path):
    notebook = load_notebook(path)
    lines = [
        sum(bool(line.strip()) for line in cell.source.splitlines())
        for cell in get_code_cells(notebook)
    ]
    prose = " ".join(c.source for c in notebook.cells if c.cell_type == "markdown")
    assert max(lines) <= 22
    assert not re.search(r"\b(simply|obviously)\b", prose, re.IGNORECASE)


def find_introduced_terms(path):
    """Yield each `**term** (*German*)` with a link to the last heading before it."""
    cells = load_notebook(path).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for section in re.split(r"^#+ ", prose, flags=re.MULTILINE):
        anchor = section.partition("\n")[0].replace(" ", "-")
        pattern = r"\*\*([^*\n]+)\*\*[^*(\n]{0,12} \(\*([^*]+)\*\)"
        for term, german in re.findall(pattern, section):
            yield term, german, f"[{path.name.partition('-')[0]}]({path.name}#{anchor})"


def test_the_glossary_links_each_term_to_the_heading_that_introduces_it():
    introduced = {}
    for path in LECTURES:
        for term, german, link in find_introduced_terms(path):
            introduced.setdefault(term.lower(), (f"*{german}*", link))
    glossary = load_notebook(get_lecture_path("2.0")).cells[-1].source
    _header, *rows = re.findall(
        r"^\| (.+) \| (.+) \| .+ \| (.+) \|$", glossary, re.MULTILINE
    )
    assert {term.lower(): (german, link) for term, german, link in rows} == introduced
    assert [term.lower() for term, _, _ in rows] == sorted(introduced)
