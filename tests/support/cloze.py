"""Reading and grading Cloze fields, independently of the code that writes them."""

import html
import re
from types import SimpleNamespace


def parse_cloze(text):
    """An unescaped `}` ends a field, `~` an alternative, and `#` its answer."""
    fields = []
    for points, kind, body in re.findall(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", text):
        alternatives = []
        for alternative in re.split(r"(?<!\\)~", body):
            answer, _, feedback = alternative.partition("#")
            percentage, value = re.fullmatch(r"(?:=|%(-?\d+)%)(.+)", answer).groups()
            fraction = int(percentage or 100) / 100
            alternatives.append((fraction, value, html.unescape(feedback)))
        fields.append(
            SimpleNamespace(points=int(points), kind=kind, alternatives=alternatives)
        )
    return fields


def grade_number(field, number):
    """The fraction and the feedback of the first alternative that matches."""
    for fraction, answer, feedback in field.alternatives:
        value, tolerance = map(float, answer.split(":"))
        if abs(number - value) <= tolerance:
            return fraction, feedback
    return 0, ""
