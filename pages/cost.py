"""What backpropagation costs, measured live."""

from ui.lessons.cost import LESSONS
from ui.lessons.page import course

course("cost", LESSONS).show()
