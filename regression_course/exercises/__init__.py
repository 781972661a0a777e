"""Self-checking exercises: `Checker` for students, `define_task` for authors."""

from regression_course.exercises.attachment import attach_csv
from regression_course.exercises.checker import Checker
from regression_course.exercises.tasks import define_task

__all__ = ["Checker", "attach_csv", "define_task"]
