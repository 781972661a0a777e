"""The style as data: a colour for each role, axis labels and rcParams."""

from typing import Any

from cycler import cycler

from regression_course.translation import translate

# From the Okabe-Ito palette, which stays distinct under colour blindness; some are
# darkened so that a label in that colour is legible on white.
DATA = "#0072B2"
MODEL = "#C75400"
RESIDUAL = "#00805E"
SECOND = "#A8508A"  # a second model, or the test rows
MUTED = "#6B7280"  # guides and baselines
INK = "#1F2937"
GROUPS = [DATA, MODEL, RESIDUAL, SECOND, "#A67300", INK]

AXIS = {
    "mpg": translate("fuel economy (mpg)"),
    "cylinders": translate("cylinders"),
    "displacement": translate("displacement (cubic inches)"),
    "horsepower": translate("horsepower (hp)"),
    "weight": translate("weight (lb)"),
    "acceleration": translate("0 to 60 mph (s)"),
    "year": translate("model year"),
    "origin": translate("origin"),
    "bill_length_mm": translate("bill length (mm)"),
    "bill_depth_mm": translate("bill depth (mm)"),
    "flipper_length_mm": translate("flipper length (mm)"),
    "body_mass_g": translate("body mass (g)"),
    "income": translate("income (francs per year)"),
    "foodexp": translate("food expenditure (francs per year)"),
}


RC_PARAMS: dict[Any, Any] = {
    "figure.figsize": (9.5, 4.0),
    "figure.subplot.left": 0.09,
    "figure.subplot.right": 0.98,
    "figure.subplot.bottom": 0.14,
    "figure.subplot.top": 0.90,
    "figure.subplot.wspace": 0.25,
    "figure.titlesize": 15,
    "figure.titleweight": "bold",
    "font.size": 13,
    "text.color": INK,
    "text.hinting": "no_hinting",  # slow, and of no use in an image that is scaled
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=GROUPS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 15,
    "axes.titleweight": "bold",
    "axes.titlepad": 10,
    "axes.titley": 1.0,  # a fixed position avoids measuring every tick label
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "lines.linewidth": 2.5,
}
