"""In a kernel, each call of `check` shows its verdict once."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from nbformat import v4

from regression_course.publish.execute import execute_notebook
from support.lectures import ROOT, get_text_output


def test_a_verdict_appears_once_wherever_the_call_stands():
    expected_counts = {
        "from helpers import check": 0,
        'check("2.1.1", 6)': 1,
        'check("2.1.1", 6)\ncheck("2.1.1", 6)': 2,
        'for _ in range(3):\n    result = check("2.1.1", 6)': 3,
        "result": 1,
    }
    cells = [v4.new_code_cell(source) for source in expected_counts]
    execution = execute_notebook(v4.new_notebook(cells=cells), ROOT / "a.ipynb")
    # Playwright's event loop may be running in this thread.
    with ThreadPoolExecutor() as executor:
        executed = executor.submit(asyncio.run, execution).result()
    assert [get_text_output(v4.new_notebook(cells=[c])) for c in executed.cells] == [
        "Task 2.1.1: right.\n" * count for count in expected_counts.values()
    ]
