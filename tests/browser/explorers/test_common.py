"""What every explorer must satisfy."""

from pathlib import Path

import pytest

import helpers
from support.explorers import (
    STORED,
)


def test_every_explorer_is_used_and_tested():
    defined = {
        name
        for module in helpers.explorers.__all__
        for name in vars(getattr(helpers.explorers, module))
        if name.startswith("explore_")
    }
    assert set(STORED) == defined
    tests = "".join(
        path.read_text("utf-8") for path in Path(__file__).parent.glob("*.py")
    )
    assert {name for name in STORED if f"def test_{name}(" not in tests} == set()


@pytest.mark.parametrize("name", STORED)
def test_an_arrow_key_changes_the_picture(open_explorer, name):
    page = open_explorer(name).page
    panels = page.locator("g.role-scope").first
    for slider in page.locator("input").all():
        before = panels.evaluate("panel => panel.parentNode.innerHTML")
        slider.press("ArrowLeft" if float(slider.input_value()) else "ArrowRight")
        assert panels.evaluate("panel => panel.parentNode.innerHTML") != before
        assert slider.get_attribute("aria-label")
