"""Do an update by hand, and find out why the numbers differ."""

from engine.practice.questions import questions
from ui import shell
from ui.figures.practice import practice_scene
from ui.practice.actions import actions
from ui.practice.toolbar import toolbar
from ui.practice.view import DEFAULT, answers_of, working_of
from ui.session import open_session

shell.begin("practice", scene="practice")
session = open_session("practice", DEFAULT, check=working_of)
working = working_of(session.state)
toolbar(session, working)
scene = practice_scene(working, answers_of(session.view, questions(working)))
session.play(scene | {"isSheet": session.view.sheet}, actions(session, working))
