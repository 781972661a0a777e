"""The course in other languages, from gettext catalogues. English is the source."""

from regression_course.translation.messages import translate

__all__ = ["translate"]
