"""From rows of text to named columns of numbers and categories."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np

from .. import limits
from ..arrays import Array
from ..errors import InputError
from ..files.fields import quoted, suggestion

MISSING = {
    "",
    "?",
    "-",
    "--",
    "—",
    "–",
    ".",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "#n/a",
    "#div/0!",
    "#value!",
}
_DECORATION = re.compile(r"[\s'’$€£¥%]")
_WITH_POINT = re.compile(r"[+-]?(\d{1,3}(,\d{3})+(\.\d*)?|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)")
_WITH_COMMA = re.compile(r"[+-]?([1-9]\d{0,2}(\.\d{3})+(,\d*)?|(\d+,?\d*|,\d+)(e[+-]?\d+)?)")
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|mean|average):?")


def folded(text: str) -> str:
    """Letter case, spacing and the way an accent is encoded make no difference."""
    plain = unicodedata.normalize("NFKC", text).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(plain.casefold().split())


def _bare(text: str) -> str:
    bare = _DECORATION.sub("", folded(text)).replace("−", "-")
    return f"-{bare[1:-1]}" if bare.startswith("(") and bare.endswith(")") else bare


def _number(text: str, has_decimal_comma: bool) -> float:
    bare = _bare(text)
    if has_decimal_comma and _WITH_COMMA.fullmatch(bare):
        value = float(bare.replace(".", "").replace(",", "."))
    elif _WITH_POINT.fullmatch(bare):
        value = float(bare.replace(",", ""))
    else:
        value = (
            float(bare.replace(",", "."))
            if _WITH_COMMA.fullmatch(bare) and "." not in bare
            else np.nan
        )
    return value if abs(value) < 1e100 else np.nan


@dataclass(frozen=True, eq=False)
class Column:
    """Each different text is kept, and read, only once."""

    name: str
    texts: list[str]
    codes: Array  # each row's place in `texts`
    has_decimal_comma: bool

    @cached_property
    def is_missing(self) -> Array:
        missing: Array = np.array([folded(text) in MISSING for text in self.texts])[self.codes]
        return missing

    @cached_property
    def numbers(self) -> Array:
        """NaN where a cell is missing or is not a number."""
        numbers: Array = np.array([_number(t, self.has_decimal_comma) for t in self.texts])[
            self.codes
        ]
        return numbers

    @property
    def is_numeric(self) -> bool:
        return bool((~np.isnan(self.numbers)).sum() > 0.8 * (~self.is_missing).sum())

    @cached_property
    def categories(self) -> tuple[list[str], Array]:
        """The labels in order, and each row's place among them or −1. 2 and 2.0 are the same."""
        keys: list[tuple[float, str] | None] = []
        spellings: dict[tuple[float, str], str] = {}
        is_numeric = self.is_numeric
        for text in self.texts:
            number = _number(text, self.has_decimal_comma)
            key = (np.inf, folded(text).rstrip(".")) if np.isnan(number) else (number, "")
            is_gap = folded(text) in MISSING or (is_numeric and np.isnan(number))
            keys.append(None if is_gap else key)
            if not is_gap:
                spellings.setdefault(
                    key, " ".join(text.split())[:60] if key[1] else f"{number:.12g}"
                )
        places = {key: n for n, key in enumerate(sorted(spellings))}
        codes = np.array([-1 if key is None else places[key] for key in keys])[self.codes]
        return [spellings[key] for key in places], codes


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    has_header: bool

    @property
    def rows(self) -> int:
        return len(self.columns[0].codes)

    def find(self, wanted: str) -> int:
        """A column by its name, or by its number from 1."""
        names = [column.name for column in self.columns]
        for spelling in (str, folded):
            if spelling(wanted) in (spelt := list(map(spelling, names))):
                return spelt.index(spelling(wanted))
        if wanted.strip().isdecimal() and 1 <= float(wanted) <= len(names):
            return int(wanted) - 1
        by_number = f"a number from 1 to {len(names)}"
        hint = (
            f"{suggestion(wanted, names)} (or {by_number})"
            if self.has_header
            else f"the table has no header, so give {by_number}"
        )
        raise InputError(f"there is no column {quoted(wanted)}; {hint}")


def table_from_rows(rows: list[list[str]], has_header: bool | None = None) -> Table:
    """Titles above the table, and notes and totals below it, are left out."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(filled).most_common(1)[0][0] if rows else 0
    full = [
        n
        for n, count in enumerate(filled)
        if count > max(1, usual / 2) and not rows[n][0].startswith("# ")
    ]
    if len(full) < 2:
        raise InputError(
            "a table needs at least two columns and two rows, with one separator throughout"
        )
    first = next((n for n in full if len(rows[n]) >= usual), full[0])
    rows = rows[first : full[-1] + 1]
    while len(rows) > 2 and _TOTAL.fullmatch(folded(next(filter(None, rows[-1])))):
        rows.pop()
    is_header = _is_header(rows) if has_header is None else has_header
    header = rows[0] if is_header else []
    body = [row for row in rows if row != header]
    if not 0 < len(body) <= limits.TABLE_ROWS:
        raise InputError(f"a table needs from 1 to {limits.TABLE_ROWS:,} rows, not {len(body):,}")
    _check_widths(body, header)

    has_decimal_comma = _has_decimal_comma(body[:1000])
    columns: list[Column] = []
    for n, cells in enumerate(zip_longest(*body, fillvalue="")):
        places: dict[str, int] = {}
        codes = np.array([places.setdefault(cell, len(places)) for cell in cells], dtype=np.int32)
        name = " ".join(header[n].split())[:60] if n < len(header) else ""
        if name or any(places):
            name = name or f"column {len(columns) + 1}"
            name += f" ({len(columns) + 1})" * any(name == other.name for other in columns)
            columns.append(Column(name, list(places), codes, has_decimal_comma))
    return Table(columns, is_header)


def _check_widths(body: list[list[str]], header: list[str]) -> None:
    """A stray separator would shift every later cell of its row into the wrong column."""
    width = len(header) or Counter(map(len, body)).most_common(1)[0][0]
    for number, row in enumerate(body, start=1):
        if any(row[width:]):
            raise InputError(
                f"row {number}, which starts {quoted(row[0])}, has {len(row)} cells where the table "
                f"has {width}; put quotes around any cell that holds the separator"
            )


def _is_header(rows: list[list[str]]) -> bool:
    """Words stand over numbers; or, in a table of words alone, never come up again."""
    columns = list(zip_longest(*rows[:200], fillvalue=""))
    is_word = [
        [
            folded(c) not in MISSING and np.isnan(_number(c, False)) and np.isnan(_number(c, True))
            for c in column
        ]
        for column in columns
    ]
    over_numbers = [words[0] for words in is_word if sum(words[1:]) < len(words) / 5]
    if over_numbers:
        return any(over_numbers)
    return not any(column[0] in column[1:] for column in columns)


def _has_decimal_comma(rows: list[list[str]]) -> bool:
    """Decided for the whole table, by the cells that can be read only one way."""
    cells = {_bare(cell) for row in rows for cell in row}
    by_point = {
        cell for cell in cells if _WITH_POINT.fullmatch(cell) and not re.match(r"[+-]?0,", cell)
    }
    by_comma = {cell for cell in cells if _WITH_COMMA.fullmatch(cell)}
    if by_point ^ by_comma:
        return len(by_comma - by_point) > len(by_point - by_comma)
    # Every mark is followed by three digits. Among numbers with no mark it would matter which it is.
    for column in zip_longest(*rows, fillvalue=""):
        marked = [cell for cell in column if "," in cell and _bare(cell) in by_comma]
        if marked and any(_bare(cell).isdecimal() and len(_bare(cell)) < 3 for cell in column):
            raise InputError(
                f"{quoted(marked[0])} could be a decimal or a number of thousands; save the table "
                "with decimal points and no thousands separators"
            )
    return False
