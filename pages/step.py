"""Step through one update of backpropagation."""

import streamlit as st

from ui import shell
from ui.figures.walk import walk_scene
from ui.session import open_session
from ui.walk.actions import actions, inspected_edge
from ui.walk.toolbar import toolbar
from ui.walk.view import DEFAULT, sheet_of

shell.begin("step", scene="walk")
session = open_session("step", DEFAULT, check=sheet_of)
sheet = sheet_of(session.state)
toolbar(session, sheet.working)
scene = walk_scene(sheet, session.view.matrices, inspected_edge(sheet.working.network))
session.play(scene | {"wayBack": st.session_state.get("way-back")}, actions(session))
