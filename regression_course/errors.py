"""The error that the `course` command reports without a traceback."""


class CourseError(Exception):
    """An error that the user can fix. The message gives its cause and the remedy."""
