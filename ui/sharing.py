"""Taking work away and bringing it back: the link, and experiment files."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser

from engine import limits
from engine.files.presets import preset
from engine.files.reading import from_text
from engine.files.writing import to_text

from . import controls, player, room
from .address import State, in_notation_of
from .session import Session, marked_edited

OWN_WORK = ""
# Streamlit's server would otherwise pass any upload over 1 MB through a temporary file on disk.
MultiPartParser.spool_max_size = 2 * limits.FILE_BYTES


def file_stem(title: str) -> str:
    words = re.findall(r"\w+", re.sub("['’]", "", title.lower()))
    return "-".join(words)[:60] or "experiment"


def preset_choice(
    session: Session[Any],
    label: str,
    names: Mapping[str, str],
    state_of: Callable[[str], State[Any]],
    width: int = 280,
) -> None:
    """An edited preset is listed apart from the original, so choosing the original resets it."""
    name, options = session.state.preset or OWN_WORK, dict(names)
    if name not in names or session.address.is_own:
        title = session.experiment.title or "Your experiment"
        name, options[OWN_WORK] = OWN_WORK, marked_edited(title) if name in names else title

    def choose(chosen: str) -> None:
        if chosen != OWN_WORK and session.change(lambda: state_of(chosen)):
            session.seek(0)

    controls.choice(label, f"{session.page}-preset", name, options, choose, width=width)


def share(session: Session[Any], more: Callable[[], None] = lambda: None) -> None:
    experiment, kept = session.experiment, session.address.kept
    if kept is None:
        room.link_with_qr(session.address.query)
    elif not kept:
        st.info(
            "This table is too large to keep or to save in an experiment. Open it again under Upload."
        )
    else:
        why = (
            "holds an uploaded table, so it is never put in a link"
            if experiment.private
            else f"is too large for a link of {limits.LINK_CHARACTERS:,} characters"
        )
        st.info(
            f"This experiment {why}. It survives a reload in this tab; to keep or share "
            "it, download the file."
        )
    if kept != "":
        st.download_button(
            "Download experiment",
            kept or to_text(experiment),
            f"{file_stem(experiment.title)}.json",
            "application/json",
            on_click="ignore",
            icon=":material/download:",
        )

    def opened() -> None:
        file = st.session_state["upload"]
        if file and session.change(
            lambda: State(
                from_text(file.getvalue()), in_notation_of(session.view, session.default.view)
            ),
            f"{file.name} cannot be opened",
        ):
            session.seek(0)

    st.file_uploader("Open an experiment file", key="upload", on_change=opened)
    player.figure_box()
    more()


def share_view(session: Session[Any]) -> None:
    """For a page whose link holds all there is."""
    room.link_with_qr(session.address.query)
    player.figure_box()


def preset_titles(names: tuple[str, ...]) -> dict[str, str]:
    return {name: preset(name).title for name in names}
