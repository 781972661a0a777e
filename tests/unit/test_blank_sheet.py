"""No part of a solution reaches the blank sheet."""

import pytest
from nbformat import v4

from regression_course.publish.sheets import build_blank_sheet


def test_cells_after_an_answer_are_omitted_up_to_the_next_task():
    text, code = v4.new_markdown_cell, v4.new_code_cell
    cells = [
        *[text("# Solutions"), code("data = 1"), text("### Task 1")],
        *[code('a = 42\ncheck("3.1.1", a)'), text("It is 42."), code("print(42)")],
        *[text("### Solution\n42"), text("#### Why\n42")],
        text("A hint for task 2", metadata={"tags": ["keep"]}),
        *[text("### Task 2"), code("given = 2"), code('b = 42\ncheck("3.1.2", b)')],
        *[text("42", metadata={"tags": ["solution"]}), code('progress("3.1")')],
    ]
    sheet, omitted_numbers = build_blank_sheet(v4.new_notebook(cells=cells))
    assert [cell.source for cell in sheet.cells] == [
        *["# Exercises", "data = 1", "### Task 1", 'a = ...\ncheck("3.1.1", a)'],
        *["A hint for task 2", "### Task 2", "given = 2", 'b = ...\ncheck("3.1.2", b)'],
        'progress("3.1")',
    ]
    assert omitted_numbers == [5, 6, 7, 8]
    assert cells[3].source.startswith("a = 42")


@pytest.mark.parametrize("magic", ["%%time", "%time f = 1", "!ls", "f?"])
def test_an_answer_cell_may_use_ipython_syntax(magic):
    cell = v4.new_code_cell(f'{magic}\ndef f(x):\n    return 42\ncheck("3.1.1", f)')
    sheet, _ = build_blank_sheet(v4.new_notebook(cells=[cell]))
    assert sheet.cells[0].source == 'def f(x):\n    return ...\n\n\ncheck("3.1.1", f)'
