"""Interactive figures, one module for each lecture. They run without a kernel."""

from regression_course.explorers import (
    causality,
    descent,
    encoding,
    evaluation,
    inference,
    multiple,
    polynomial,
    regularisation,
    simple,
    splines,
    transformation,
)

__all__ = [
    "causality",
    "descent",
    "encoding",
    "evaluation",
    "inference",
    "multiple",
    "polynomial",
    "regularisation",
    "simple",
    "splines",
    "transformation",
]
