"""`fit`: an interpretable linear model of one column of a data frame."""

from regression_course.linear_model.model import Model, fit
from regression_course.linear_model.plots import plot_features

__all__ = ["Model", "fit", "plot_features"]
