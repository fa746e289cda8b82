"""Hand-written digits, forwards and backwards through an MLP and LeNet-5."""

from ui import shell
from ui.digits import inside, training
from ui.digits.actions import actions, inspected
from ui.digits.closeups import closeup
from ui.digits.toolbar import toolbar
from ui.digits.view import DEFAULT, check, training_of, weights_of, working_of
from ui.lessons.page import content_of
from ui.session import open_session
from ui.work import Work, fingerprint

CREDIT = "Mori, “LeNet-5”. MNIST is by LeCun, Cortes and Burges (CC BY-SA 3.0)."

shell.begin("digits", scene="digits")
session, work = open_session("digits", DEFAULT, check), Work("digits")
toolbar(session, work)
view, job = session.view, training_of(session.view)
reports = training.reports_of(job, work) if view.trained else []
work.drop_the_rest()
credit = CREDIT + f" Trained on the {work.where()}." * bool(work.where())
data, key = {"work": work.status, "credit": credit}, fingerprint(view, len(reports))

if view.show == "training":
    picture = key, lambda: content_of(training.picture(job, reports))
    session.play(data | training.scene(job), work.actions, {"picture": picture})
else:
    working, cell = working_of(view, weights_of(view, reports)), inspected()
    session.play(
        data | inside.scene(view) | {"closeup": cell and closeup(working, *cell)},
        {**work.actions, **actions(session)},
        {
            "walk": (key, lambda: inside.walk(view, working)),
            "picks": (str(view.digit // 10), lambda: inside.picks(view)),
        },
    )
