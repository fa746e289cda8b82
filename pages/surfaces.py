"""Descents on the true error surface of a network."""

from engine.surfaces.study import Study
from ui import player, shell
from ui.session import open_session
from ui.surfaces.actions import actions
from ui.surfaces.lessons import lesson_of
from ui.surfaces.results import results_of
from ui.surfaces.scene import SurfaceScene
from ui.surfaces.toolbar import toolbar
from ui.surfaces.view import DEFAULT, check
from ui.work import Work

shell.begin("surfaces", scene="surface")
session = open_session("surfaces", DEFAULT, check)
study, lesson, work = (
    Study(session.experiment),
    lesson_of(session.state),
    Work("surfaces", session.experiment.private),
)
toolbar(session, study)
results = results_of(study, session.view.run, work, player.is_polling("surfaces"))
work.drop_the_rest()
data = {"scene": "surface", "work": work.status}
if results is None:
    session.play(data | {"isWaiting": True}, work.actions)
else:
    scene = SurfaceScene(results)
    session.play(
        data | scene.data(lesson),
        {**work.actions, **actions(session, results, lesson)},
        scene.parts(),
    )
