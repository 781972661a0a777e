"""The syntax of one cell: a number with its unit, a missing value, or a word."""

import functools
import re
from collections import Counter
from typing import NamedTuple

MISSING_IN_TEXT = {
    *["", "-", "--", "---", "–", "—", "?", ".", "..", "...", "....", "…", "\\n"],
    *["na", "n/a", "n.a.", "n. a.", "<na>", "nan", "null", "k.a.", "k. a.", "n.v."],
    *["#n/a", "#nv", "#div/0!", "#value!", "#wert!", "#num!", "#zahl!", "#null!"],
    *["#ref!", "#bezug!", "#name?"],
}
MISSING_IN_NUMBERS = MISSING_IN_TEXT | {
    *["none", "missing", "unknown", "/", ":", "ka", "k.a", "n.a", "nv"],
    *["fehlt", "unbekannt", "keine angabe"],
}
CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₺₽₩₴₪円元원]|EUR|USD|GBP|CHF|kr|Rs|zł|Kč)"
# Only these units may follow a number without a space: "12kg", but not "12b".
UNIT = (
    rf"(?:{CURRENCY}|[%‰]|°[CF]?|[kcmµ]?m[²³23]?|[kmµ]?g|m?[lLs]|h|min|[tk]|qm|ha"
    r"|[kM]?Wh?|PS|hp|lbs?|k?Hz|[kMGT]B|kcal|[a-z]+/[a-z]+)"
)
_MONTH_OR_HOUR = (
    r"(?i:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]|[ap]m)"
    r"(?:uary?|ruary?|ch|z|il|[eiy]|ust|t|tember|ober|ember)?\b"
)
_WORD = r"(?:[^\W\d]|[€$£°])[\w/.€$£%]*"
_NUMBER = re.compile(
    rf"""(?P<prefix>[-+−–(\s]*(?:(?P<currency>{CURRENCY}|%)[-+−–(\s]*)?)
    (?P<digits>(?:[0-9]+(?:[.,'’ \xa0\u202f\u2009][0-9]+)*(?:,|\.(?=[-–eE]))?
        |[.,][0-9]+)(?:[eE][-+]?[0-9]+)?)
    (?P<suffix>(?:(?<=[.,])[-–]+|(?P<minus>-)|\.)?
        (?:\s*(?P<unit>{UNIT})
          |(?<![.,])\s+(?!{_MONTH_OR_HOUR})(?P<words>{_WORD}(?:\ {_WORD}){{,2}})
        )?\)?\s*)""",
    re.VERBOSE,
)
_DIGIT_OR_DASH = re.compile("[0-9-]")
_ACCOUNTING_ZERO = re.compile(rf"\s*(?:({CURRENCY})\s*-|-\s*({CURRENCY}))\s*")
_DIGITS_BY_DECIMAL_MARK = {
    decimal: re.compile(
        rf"\d*(?:[{decimal}]\d*)?(?:[eE].+)?"
        rf"|(?:[1-9]\d{{0,2}}(?:[{group}'’\s]\d{{3}})+{lakh})(?:[{decimal}]\d*)?"
    )
    for decimal, group, lakh in [
        (".", ",", r"|[1-9]\d?(?:,\d\d)+,\d{3}"),
        (",", ".", ""),
    ]
}


class NumberFormat(NamedTuple):
    """How a number is written. The default is a bare whole number."""

    prefix: str = ""
    suffix: str = ""
    is_negative: bool = False
    unit: str = ""
    marks: str = ""  # every mark between the digits
    decimal: str = ""  # "." or ","; empty if either can be the decimal mark
    is_zero: bool = False  # "- €" in Excel's accounting format

    @property
    def is_ambiguous(self) -> bool:
        return not self.decimal and ("." in self.marks or "," in self.marks)


@functools.lru_cache(maxsize=4096)
def parse_format(cell: str) -> NumberFormat | None:
    """Return None unless the cell is one number."""
    if not _DIGIT_OR_DASH.search(cell):  # saves time in a column of names
        return None
    if zero := _ACCOUNTING_ZERO.fullmatch(cell):
        return NumberFormat(unit=zero[1] or zero[2], is_zero=True)
    if not (parts := _NUMBER.fullmatch(cell)):
        return None
    prefix, digits, suffix = parts.group("prefix", "digits", "suffix")
    marks = [m for m, rule in _DIGITS_BY_DECIMAL_MARK.items() if rule.fullmatch(digits)]
    sign_count = len(re.findall("[-−–(]", prefix)) + bool(parts["minus"])
    is_date = "." in digits and suffix.strip() == "."  # 24.12.
    if not marks or is_date or sign_count > 1 or ("(" in prefix) != (")" in suffix):
        return None
    return NumberFormat(
        prefix,
        suffix,
        is_negative=sign_count == 1,
        unit=(parts["currency"] or "") + (parts["unit"] or parts["words"] or ""),
        marks="".join(sorted(set(digits) - set("0123456789eE+-"))),
        decimal=marks[0] if len(marks) == 1 else "",
    )


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor a missing value."""
    return cell.strip().lower() not in MISSING_IN_NUMBERS and not parse_format(cell)


def has_number(row: list[str]) -> bool:
    return any(map(parse_format, row))


def find_numeric_columns(rows: list[list[str]]) -> list[int]:
    """The columns with more numbers than words, in the rows that have a number."""
    balance: Counter[int] = Counter()
    for row in filter(has_number, rows):
        for index, cell in enumerate(row):
            balance[index] += 1 if parse_format(cell) else -is_word(cell)
    return [index for index in balance if balance[index] > 0]
