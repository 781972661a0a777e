"""What a translation must share with its source."""

import re
from collections import Counter

FORMULA = r"\$\$(?s:.+?)\$\$|\$[^$]+\$"
PARTS = {
    "placeholder": r"\{\{ .+? \}\}",
    "code": r"```(?s:.+?)```|`[^`]+`",
    "link": r"(?<=\]\()(?:[^\s()]|\([^\s()]*\))+(?=\))",
    "formula": FORMULA,
    "number": r"\d+(?:[.,]\d+)*",
    "structure": r"(?m)^#+ |^ *- |^> |\||\n\n",
}


def count_parts(text, context):
    """Words in a formula or a placeholder, and the width of a field, may change."""
    parts = Counter()
    if context == "code":
        text = re.sub(r"(?<=[:<>^])\d+(?=[^{}]*\})", "", text)
        return Counter(re.findall(PARTS["number"], text))
    for kind, pattern in PARTS.items():
        for part in re.findall(pattern, text):
            if kind == "formula":
                part = re.sub(r"\\text\{[^{}]*\}", r"\\text{}", part)
            elif kind == "placeholder":
                part = re.sub(r'"[^"]*"', '""', part)
            parts[kind, part] += 1
        text = re.sub(pattern, "x", text)
    return parts


def list_differences(source, translation, context):
    """The parts that only the source has, and those that only the translation has."""
    expected, actual = count_parts(source, context), count_parts(translation, context)
    return list(expected - actual), list(actual - expected)


def list_output_numbers(cell):
    """The numbers in a cell's outputs, with the checksum of each figure's data."""
    outputs = cell.get("outputs", [])
    texts = [out.get("text") or out["data"].get("text/plain", "") for out in outputs]
    pattern = r"data_[0-9a-f]{8}|(?:(?<![\w%])[-−])?\d+(?:[.,]\d+)*"
    return re.findall(pattern, "\n".join(texts))
