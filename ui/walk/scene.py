"""The front page's scene, made on the pool. Making it is also the check of an edit."""

import streamlit as st

from ..address import State
from ..work import finished
from .actions import inspected_edge
from .view import WalkView, scene_job


def scene_of(state: State[WalkView]) -> bytes:
    edge, last = inspected_edge(state.experiment.network), st.session_state.get("walk-scene")
    if not last or last[:2] != (state, edge):
        # A class opens the same link together, but from then on each visitor's edits are their own.
        scene = finished(
            scene_job(state, edge), is_shared=not last and not state.experiment.private
        )
        last = st.session_state["walk-scene"] = state, edge, scene
    return bytes(last[2])
