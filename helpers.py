"""The one project import of every notebook: the data sets, and the course's tools."""

import hashlib
import io
from pathlib import Path

import pandas as pd

from regression_course import explorers, figures
from regression_course.exercises import Checker, attach_csv, define_task
from regression_course.figures.display import use_style
from regression_course.layout import KEYS
from regression_course.linear_model import fit, plot_features
from regression_course.tables import read_table

__all__ = [
    "attach_csv",
    "check",
    "define_task",
    "explorers",
    "figures",
    "fit",
    "load_anscombe",
    "load_cars",
    "load_engel",
    "load_penguins",
    "plot_features",
    "progress",
    "read_table",
    "use_style",
]

_ROOT = Path(__file__).resolve().parent
_checker = Checker(_ROOT / KEYS)
check, progress = _checker.check, _checker.progress

_DATA = _ROOT / "data"
_CARS_SHA256 = "48b830e11feee5572525f8f1691ddb9d38d3d7b7063edcd8fca672c2a5e17d8d"
_ANSCOMBE_SHA256 = "31b88896835ec71fc5f5b32f5cd37cdc26d798d4db9ed48bbedde662520e6246"
_ENGEL_SHA256 = "796c3da0406291dd324c51901b51386be12b5f52e330afaf69584f57c06ad45c"
_PENGUINS_SHA256 = "f204db2c753b0937caac3cb35258562c14f073e4bbc76be24b4c51ce22767a93"
_CAR_COLUMNS = [
    "mpg",
    "cylinders",
    "displacement",
    "horsepower",
    "weight",
    "acceleration",
    "year",
    "origin",
    "name",
]


def load_cars(complete: bool = True) -> pd.DataFrame:
    """The 392 cars of Auto MPG that have every value, in the order of the file.

    With `complete=False` you get all 398, six of them with NaN for horsepower.
    """
    file = _open_verified("auto-mpg/auto-mpg.data", _CARS_SHA256)
    cars = pd.read_csv(file, sep=r"\s+", names=_CAR_COLUMNS, na_values="?")
    return cars.dropna().reset_index(drop=True) if complete else cars


def load_anscombe() -> pd.DataFrame:
    """Anscombe's quartet: columns `dataset` (I to IV), `x` and `y`."""
    return pd.read_csv(_open_verified("anscombe.csv", _ANSCOMBE_SHA256))


def load_penguins() -> pd.DataFrame:
    """The 344 Palmer penguins. Two have no measurements, and eleven have no `sex`."""
    return pd.read_csv(_open_verified("penguins.csv", _PENGUINS_SHA256))


def load_engel() -> pd.DataFrame:
    """Engel's 235 households: `income` and `foodexp`, in Belgian francs per year."""
    return pd.read_csv(_open_verified("engel.csv", _ENGEL_SHA256))


def _open_verified(name: str, sha256: str) -> io.BytesIO:
    """Refuse a file whose values differ from the published ones: results would too."""
    path = _DATA / name
    remedy = (
        f"To get it back, run `git restore data/{name}` in a clone. In a copied "
        f'directory, delete the file and run `course copy "{_ROOT}"`.'
    )
    if not path.is_file():
        raise FileNotFoundError(f"The data file {path} is missing. {remedy}")
    content = path.read_bytes()
    # Editors change line ends, the last newline and the byte order mark unasked.
    lines = content.removeprefix(b"\xef\xbb\xbf").rstrip().splitlines()
    content = b"\n".join(lines) + b"\n"
    if hashlib.sha256(content).hexdigest() != sha256:
        raise ValueError(f"The data file {path} was changed or is damaged. {remedy}")
    return io.BytesIO(content)
