"""Figures that are only drawing: one module for each lecture, and the shared parts."""

from regression_course.figures import (
    descent,
    encoding,
    evaluation,
    multiple,
    polynomial,
    regularisation,
    simple,
    transformation,
)
from regression_course.figures.common import (
    fitted_curve,
    label,
    loss_contours,
    panels,
    residual_plot,
    scatter,
)
from regression_course.figures.style import (
    AXIS,
    DATA,
    GROUPS,
    MODEL,
    MUTED,
    RESIDUAL,
    SECOND,
)

__all__ = [
    "AXIS",
    "DATA",
    "GROUPS",
    "MODEL",
    "MUTED",
    "RESIDUAL",
    "SECOND",
    "descent",
    "encoding",
    "evaluation",
    "fitted_curve",
    "label",
    "loss_contours",
    "multiple",
    "panels",
    "polynomial",
    "regularisation",
    "residual_plot",
    "scatter",
    "simple",
    "transformation",
]
