"""Fit a model by ordinary least squares, with inference and diagnostics."""

import textwrap
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
lazy from scipy.special import stdtrit
lazy from sklearn.model_selection import KFold

from regression_course.linear_model import least_squares, plots
from regression_course.linear_model.least_squares import DesignMatrix
from regression_course.linear_model.selection import (
    Floats,
    convert_to_floats,
    quote_names,
    select_columns,
    select_model_columns,
)
from regression_course.linear_model.terms import Dummies, build_term, count_distinct
from regression_course.threads import map_in_threads
from regression_course.translation import translate


def fit(
    table: pd.DataFrame, target: str, features: Sequence[str], degree: int = 1
) -> Model:
    """Fit `target` to `features` by least squares.

    Numerical features enter with their powers up to `degree`, and other features as
    dummy variables. A row with a missing value in one of these columns is left out.
    """
    if not isinstance(degree, int | np.integer) or degree < 1:
        raise ValueError(
            translate(t"degree must be a whole number from 1, not {degree!r}.")
        )
    data, notes = select_model_columns(table, target, features), []
    is_missing = {name: mask for name in data if (mask := data[name].isna()).any()}
    if counts := ", ".join(f"{k}: {v.sum():,}" for k, v in is_missing.items()):
        rows = ~np.any(list(is_missing.values()), axis=0)
        arrays = [data.index, *(data[name].array for name in data)]
        index, *arrays = map_in_threads(lambda array: array[rows], arrays)
        data = pd.DataFrame(dict(zip(data, arrays, strict=True)), index, copy=False)
        count, total = len(table) - len(data), len(table)
        notes.append(
            translate(
                t"Rows left out for missing values: {count:,} of {total:,} ({counts})."
            )
        )

    def check_row_count(coefficient_count: int) -> None:
        if (count := len(data)) < (minimum := coefficient_count + 1):
            names = quote_names(data.columns)
            message = translate(
                t"Too few rows: the model of {names} needs at least {minimum} and has "
                t"{count}."
            )
            raise ValueError(" ".join([message, *notes]))

    check_row_count(data.shape[1])
    if count_distinct(data[target], 2) == 1:
        raise ValueError(
            translate(t"The target {target!r} has the same value in every row.")
        )
    columns = [data[name] for name in data.columns[1:]]
    terms = map_in_threads(lambda column: build_term(column, degree), columns)
    design = DesignMatrix(*map(list, zip(*terms, strict=True)))
    check_row_count(len(design.feature_names) + 1)
    return Model(data, design, notes)


class Model:
    """A fitted model.

    coefficients: in the data's units, with the intercept first.
    r2, rows: R² on the fitted rows, and their number.
    data: those rows, with the target in the first column.
    """

    def __init__(self, data: pd.DataFrame, design: DesignMatrix, notes: list[str]):
        self.data, self.rows = data, len(data)
        self.target, *self.features = data.columns
        y = convert_to_floats(data[self.target])
        self._design, self._mean = design, float(y.mean())
        self._y = y - self._mean
        factor = least_squares.compute_r_factor(design, self._y)
        r, residual_norm = factor[:-1, :-1], abs(factor[-1, -1])
        condition, collinear = least_squares.check_rank(design, r)
        self._inverse = np.linalg.inv(r)
        self._weights = np.asarray(np.linalg.solve(r, factor[:-1, -1]), float)
        self._sigma = residual_norm / np.sqrt(self.rows - len(r))
        self.r2 = float(1 - (residual_norm / np.linalg.norm(factor[1:, -1])) ** 2)

        basis = design.compute_raw_basis()
        raw = basis @ self._weights
        raw[0] += self._mean
        self._sensitivity = np.hypot.reduce(basis @ self._inverse, axis=1)
        # The conversion to raw powers can cancel the digits of a small coefficient.
        size = condition * (residual_norm + np.linalg.norm(r * self._weights))
        size += abs(self._mean) * np.sqrt(self.rows)
        error_bound = least_squares.EPSILON * size * self._sensitivity
        if (error_bound > 1e-9 * np.abs(raw)).any() and (
            self.rows * (len(r) - 1) ** 2 <= least_squares.MAX_DECIMAL_PRODUCTS
        ):
            raw = least_squares.solve_in_decimals(design, y)
        labels = ["intercept"]
        for term in design.terms:
            for label in term.labels:
                labels.append(f"{label} (of {term.name})" if label in labels else label)
        self.coefficients = pd.Series(raw, labels, name="coefficient")
        self.notes = list(notes)
        for term in design.terms:
            if isinstance(term, Dummies):
                name, level = term.name, term.levels[0]
                self.notes.append(
                    translate(t"The reference level of {name} is {level}.")
                )
        if condition > 100 and len(collinear) > 1:
            names = quote_names(collinear)
            self.notes.append(
                translate(
                    t"The columns {names} are nearly collinear, so their separate "
                    t"coefficients are imprecise."
                )
            )

    def summary(self) -> pd.DataFrame:
        """The coefficients with their standard errors and 95 % confidence intervals."""
        w, error = self.coefficients, self._sigma * self._sensitivity
        margin = stdtrit(self.rows - len(w), 0.975) * error
        columns = {"standard error": error, "95 % from": w - margin, "to": w + margin}
        return w.to_frame().assign(**columns)

    def __repr__(self) -> str:
        target, r2, row_count = self.target, self.r2, self.rows
        title = translate(t"{target}: R² = {r2:z.4f} on {row_count:,} rows")
        # Only the display is translated: programs look up the labels of summary().
        summary = self.summary().rename({"intercept": translate("intercept")})
        summary.columns = [
            translate("coefficient"),
            translate("standard error"),
            translate("95 % from"),
            translate("to"),
        ]
        table = summary.to_string(float_format="{:z.5g}".format)
        return "\n".join([title, table, *(textwrap.fill(n, 88) for n in self.notes)])

    def predict(self, table: pd.DataFrame | Mapping[str, Any]) -> Floats:
        """Return one prediction for each row, or NaN where a feature is missing."""
        if isinstance(table, Mapping | pd.Series):
            cells = dict(table)
            is_single_row = all(map(pd.api.types.is_scalar, cells.values()))
            table = pd.DataFrame([cells] if is_single_row else cells)
        data, terms = select_columns(table, self.features), self._design.terms
        values = [term.encode_column(data.iloc[:, j]) for j, term in enumerate(terms)]
        predicted = self._mean + DesignMatrix(terms, values) @ self._weights
        return np.where(np.isnan(np.array(values)).any(axis=0), np.nan, predicted)

    @cached_property
    def diagnostics(self) -> pd.DataFrame:
        """The prediction, residual, leverage and influence of each fitted row."""
        fitted = self._design @ self._weights
        leverage = np.concatenate(
            [((b @ self._inverse) ** 2).sum(axis=1) for b in self._design.iter_blocks()]
        )
        # The only row of a level has leverage 1, and no studentised residual.
        rest = np.where((leverage < 1 - 1e-9) & (self.r2 < 1), 1 - leverage, np.nan)
        studentised = (self._y - fitted) / (self._sigma * np.sqrt(rest))
        columns = {
            "predicted": self._mean + fitted,
            "residual": self._y - fitted,
            "studentised": studentised,
            "leverage": leverage,
            "cook": studentised**2 * leverage / rest / len(self._weights),
        }
        return pd.DataFrame(columns, self.data.index)

    def plot_residuals(self, ax: Axes | None = None) -> None:
        """Plot the residuals against the fitted values."""
        plots.plot_residuals(self.diagnostics, self.target, ax)

    def plot_qq(self, ax: Axes | None = None) -> None:
        """Plot the studentised residuals against normal quantiles."""
        plots.plot_qq(self.diagnostics, ax)

    def plot_influence(self, ax: Axes | None = None) -> None:
        """Plot the studentised residuals against leverage, with Cook's distance."""
        plots.plot_influence(self.diagnostics, len(self.coefficients), ax)

    def cross_validate(self, folds: int = 5, seed: int = 0) -> pd.Series[float]:
        """Return RMSE, MAE and R² of all held-out predictions, and the mean's RMSE.

        The folds are those of `KFold(folds, shuffle=True, random_state=seed)`.
        """
        y, (errors, baseline) = self._y, np.empty((2, self.rows))
        splitter = KFold(min(folds, self.rows), shuffle=True, random_state=seed)
        for train, test in splitter.split(y):
            weights = least_squares.solve_fold(
                self._design.select_rows(train), y[train]
            )
            errors[test] = y[test] - self._design.select_rows(test) @ weights
            baseline[test] = y[test] - y[train].mean()
        scores = {
            "RMSE": np.sqrt(np.mean(errors**2)),
            "MAE": np.mean(np.abs(errors)),
            "R²": 1 - np.mean(errors**2) / y.var(),
            "baseline RMSE": np.sqrt(np.mean(baseline**2)),
        }
        return pd.Series(scores)
