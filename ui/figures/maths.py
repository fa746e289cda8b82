"""Equations and matrices as HTML for the player."""

from collections.abc import Iterable
from html import escape

from engine.explain.expressions import Equation
from engine.explain.matrices import Matrix, Part
from engine.explain.quantities import Quantity
from engine.explain.sheet import Sheet


def equations_html(sheet: Sheet, equations: Iterable[Equation]) -> str:
    """A two-column grid: what is being found, and what it equals."""
    cells = []
    for written in map(sheet.write, equations):
        left = written.left
        if written.symbols:
            cells.append(f"<div>{left}</div><div class=symbols>=\u00a0{written.symbols}</div>")
            left = ""
        if written.result:
            working = f"=\u00a0{written.numbers} " if written.numbers else ""
            remark = f" <small>{escape(written.remark)}</small>" if written.remark else ""
            result = f"=\u00a0<b>{written.result}</b>{remark}"
            cells.append(f"<div>{left}</div><div class=numbers>{working}{result}</div>")
    return "".join(cells)


def matrices_html(sheet: Sheet, parts: Iterable[Part]) -> str:
    return "".join(
        _matrix(sheet, part) if isinstance(part, Matrix) else f"<span>{part}</span>"
        for part in parts
    )


def _matrix(sheet: Sheet, matrix: Matrix) -> str:
    def cell(quantity: Quantity | None, is_gap_row: bool) -> str:
        if quantity is None:
            return f"<td>{'⋮' if is_gap_row else '⋯'}"
        text = sheet.number(quantity, min(sheet.digits, 4))
        return f"<td>{sheet.markup.number(text, sheet.role(quantity))}"

    rows = "".join(
        ("<tr class=lit>" if matrix.lit_row in (None, n) else "<tr>")
        + "".join(cell(quantity, not any(row)) for quantity in row)
        for n, row in enumerate(matrix.cells)
    )
    return f"<figure><table>{rows}</table><figcaption>{matrix.symbol}</figcaption></figure>"
