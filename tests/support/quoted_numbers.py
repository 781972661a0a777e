"""Find numbers in a notebook's prose that none of its outputs or code backs."""

import ast
import re

from support.lectures import get_code_cells, get_text_output, load_notebook

NUMBER = re.compile(r"(?<![\w.])(-?)(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?(?!\d)")
NOT_A_QUANTITY = re.compile(
    r"\[[^\]]*\]\([^)]*\.ipynb[^)]*\)"  # a link to a notebook, with its text
    r"|\]\([^)]*\)"  # any other link's address
    r"|^#+ (?:\w+ )?2(?:\.\d+)+"  # the number in a heading
    r"|\b(?:[Ll]ectures?|[Tt]asks?) 2(?:\.\d+)+(?:(?:,| and| to) 2(?:\.\d+)+)*"
    r"|\\\\\[[\d.]+e[xm]\]",  # TeX spacing
    re.MULTILINE,
)
# Counts, exponents and round scales, which no output needs to show.
FREE = {str(n) for n in [*range(13), 100, 1000]}


def extract_numbers(text):
    text = text.replace("−", "-").replace("{,}", ",")
    return {
        sign + whole.replace(",", "") + decimals
        for sign, whole, decimals in NUMBER.findall(text)
    }


def collect_computed_numbers(notebook):
    """The numbers in the outputs and the literals in the code, signed and unsigned."""
    found = extract_numbers(get_text_output(notebook))
    for cell in get_code_cells(notebook):
        for node in ast.walk(ast.parse(cell.source)):
            value = node.operand if isinstance(node, ast.UnaryOp) else node
            if isinstance(value, ast.Constant) and type(value.value) in (int, float):
                found |= extract_numbers(ast.unparse(node))
    return found | {number.lstrip("-") for number in found}


def find_unsupported_numbers(notebook, directory):
    """Each quoted number must stand, digit for digit, in an output or in the code.

    A cell may also quote a notebook that it links to, and the outside facts that its
    metadata lists under "given".
    """
    own, missing = collect_computed_numbers(notebook), []
    for cell in notebook.cells:
        text = (
            cell.source
            if cell.cell_type == "markdown"
            else cell.metadata.get("alt", "")
        )
        known = own | extract_numbers(" ".join(cell.metadata.get("given", [])))
        for link in re.findall(r"\]\(([^)#]+\.ipynb)", text):
            if (directory / link).exists():
                known |= collect_computed_numbers(load_notebook(directory / link))
        quoted = extract_numbers(NOT_A_QUANTITY.sub(" ", text)) - known
        missing += [(n, text[:50]) for n in sorted(quoted) if n.lstrip("-") not in FREE]
    return missing
