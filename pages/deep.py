"""What makes deep networks train, in short lessons."""

from ui.lessons.deep import LESSONS
from ui.lessons.page import course

course("deep", LESSONS).show()
