"""Build hooks: the dependencies, and the course's content as package data."""

import datetime
import importlib
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface


class RequirementsHook(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        lines = Path(self.root, "requirements.txt").read_text("utf-8").splitlines()
        requirements = [line.partition("#")[0].strip() for line in lines]
        metadata["dependencies"] = list(filter(None, requirements))


class ContentHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        sys.path.insert(0, self.root)
        layout = importlib.import_module("regression_course.layout")
        course = layout.CourseLayout(Path(self.root).resolve())
        # The installed command applies the release dates, so it needs their files.
        files = course.list_distributed_files(today=datetime.date.max)
        sources = [course.root / "course.toml", course.root / layout.TRANSLATIONS]
        for path in filter(None, [*sources, course.config.logo]):
            files |= {course.get_name(file): file for file in layout.list_files(path)}
        for name, path in files.items():
            if not name.startswith("regression_course/"):
                target = f"regression_course/course/{name}"
                build_data["force_include"][str(path)] = target
