"""Opening someone's own table: a preview to check and correct before any training."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from engine.data.cells import read_cells
from engine.data.encoding import (
    CATEGORY,
    LEFT_OUT,
    NUMBER,
    Encoded,
    Role,
    Roles,
    default_roles,
    encode,
)
from engine.data.tables import Table, table_from_rows
from engine.errors import InputError
from engine.training.setup import for_table

from .. import controls
from ..address import State
from ..session import Session
from ..work import on_pool
from .view import TrainView

PREVIEW_ROWS = 4


def _read(content: bytes, has_header: bool | None) -> Table:
    table = table_from_rows(read_cells(content), has_header)
    default_roles(table, 0)  # reads every cell, while still on the pool
    return table


@dataclass
class Draft:
    """It lives in the visitor's session, in memory, and nowhere else."""

    name: str
    content: bytes
    table: Table = field(init=False)
    roles: Roles = field(init=False)
    outcome: Encoded | str = field(init=False)
    generation: int = 0

    def read(self, has_header: bool | None = None) -> None:
        table = on_pool(partial(_read, self.content, has_header), 10 * len(self.content))
        self.table, last = table, len(table.columns) - 1
        self.aim_at(min(self.roles.target, last) if self.generation else last)

    def aim_at(self, target: int) -> None:
        self.generation += 1
        self.assign(default_roles(self.table, target))

    def assign(self, roles: Roles) -> None:
        self.roles = roles
        try:
            if roles.columns[roles.target].kind == LEFT_OUT:
                raise InputError("the target cannot be left out")
            self.outcome = encode(self.table, roles)
        except InputError as error:
            self.outcome = f"Cannot train yet: {error}".removesuffix(".") + "."


def upload(session: Session[TrainView]) -> None:
    def read(draft: Draft, has_header: bool | None = None) -> None:
        try:
            draft.read(has_header)
            st.session_state["draft"], session.message = draft, ""
        except InputError as error:
            session.message = f"{draft.name} cannot be opened: {error}."

    def received() -> None:
        if file := st.session_state["table-upload"]:
            read(Draft(file.name, file.getvalue()))

    st.file_uploader(
        "A CSV, TSV or xlsx table. It stays in your session, and out of links.",
        key="table-upload",
        on_change=received,
    )
    if draft := st.session_state.get("draft"):
        with controls.row():
            names = {n: column.name for n, column in enumerate(draft.table.columns)}
            controls.choice(
                "Target",
                f"target-{hash(tuple(names.values()))}",
                draft.roles.target,
                names,
                draft.aim_at,
            )
            controls.switch(
                "First row is a header", "header", draft.table.has_header, partial(read, draft)
            )
        _preview(draft)
        _summary(session, draft)


def _preview(draft: Draft) -> None:
    columns, key = draft.table.columns, f"roles-{id(draft)}-{draft.generation}"

    def changed() -> None:
        roles = list(draft.roles.columns)
        for row, cells in st.session_state[key]["edited_rows"].items():
            roles[int(row)] = Role(cells["use as"])
        draft.assign(Roles(draft.roles.target, tuple(roles)))

    st.data_editor(
        {
            "column": [column.name for column in columns],
            "use as": [role.kind for role in draft.roles.columns],
            "first rows": [
                " | ".join(c.texts[code][:30] for code in c.codes[:PREVIEW_ROWS]) for c in columns
            ],
        },
        key=key,
        hide_index=True,
        height=min(38 + 30 * len(columns), 218),
        row_height=30,
        disabled=["column", "first rows"],
        column_config={
            "use as": st.column_config.SelectboxColumn(
                options=[NUMBER, CATEGORY, LEFT_OUT], required=True
            )
        },
        on_change=changed,
    )


def _summary(session: Session[TrainView], draft: Draft) -> None:
    outcome = draft.outcome
    if isinstance(outcome, str):
        st.text(outcome)
        return
    samples = outcome.samples
    task = f"one of {len(samples.classes)} classes" if samples.classes else "a number"
    sizes = f"{len(samples.points):,} rows and {len(samples.columns)} inputs, to predict {task}."

    def train() -> None:
        if session.change(lambda: State(for_table(samples, draft.name[:80]), TrainView())):
            session.seek(0)
            st.session_state["drawer-upload"] = False

    st.text(
        "\n".join(
            [sizes, *(outcome.notes or ["No row was dropped or filled, and no column left out."])]
        )
    )
    st.button("Use this table", type="primary", on_click=train)
