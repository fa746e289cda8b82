"""Step through one update of backpropagation."""

import streamlit as st

from ui import shell
from ui.session import open_session
from ui.walk.actions import actions
from ui.walk.scene import scene_of
from ui.walk.toolbar import toolbar
from ui.walk.view import DEFAULT

shell.begin("step", scene="walk")
session = open_session("step", DEFAULT, check=scene_of)
refresh_toolbar = toolbar(session)


@st.fragment  # the commonest edits then redraw only the fields and the player
def page() -> None:
    refresh_toolbar()
    way_back = {"wayBack": st.session_state.get("way-back")}
    session.play(way_back, actions(session), encoded=scene_of(session.state))


page()
