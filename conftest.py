"""Set-up for every test run, also one of the notebooks alone."""

import importlib


def pytest_configure():
    # A first font scan that takes over 5 s prints a message, which would fail nbval.
    importlib.import_module("matplotlib.font_manager")
