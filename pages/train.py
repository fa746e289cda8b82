"""Train live on any data, rewind, and fork."""

import streamlit as st

from ui import player, shell
from ui.session import open_session
from ui.train.actions import actions
from ui.train.driver import PATIENCE, Driver
from ui.train.scene import scene_data, scene_parts
from ui.train.toolbar import toolbar
from ui.train.view import DEFAULT, amended, check
from ui.work import Work

shell.begin("train", scene="train")
session = open_session("train", DEFAULT, check)
driver: Driver = st.session_state.setdefault("driver", Driver())
session.amend = lambda old, new: amended(old, new, driver.seen)
toolbar(session)

work, experiment = Work("train", session.experiment.private), session.experiment
driver.follow(experiment, session.sought, session.undone)
driver.advance(work)
reviewed = driver.review(work, PATIENCE if player.is_polling("train") else 0)
work.drop_the_rest()
session.play(
    scene_data(experiment, driver, session.state.preset) | {"work": work.status},
    {**work.actions, **actions(session, driver, reviewed and reviewed[1])},
    scene_parts(driver, reviewed),
)
