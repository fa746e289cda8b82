"""Why hidden layers, in short lessons."""

from ui.lessons.layers import LESSONS
from ui.lessons.page import course

course("layers", LESSONS).show()
