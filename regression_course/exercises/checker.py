"""What a student calls: `check` and `progress`."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

lazy from IPython.core.getipython import get_ipython

from regression_course.exercises.verdict import Task, judge_answer
from regression_course.translation import translate

MIGRATIONS_PATH = Path(__file__).parents[1] / "migrations.toml"


@dataclass(frozen=True)
class CheckResult:
    """The verdict on one answer. It is true if the answer is right."""

    task_id: str
    status: str
    reason: str = ""
    _cell_number: int | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        task_id, status = self.task_id, describe_status(self.status)
        return f"{translate(t'Task {task_id}')}: {status}. {self.reason}".strip()

    def _ipython_display_(self) -> None:
        # `check` has shown it in the cell that created it, wherever the call stands.
        if _get_cell_number() != self._cell_number:
            print(self)


def describe_status(status: str) -> str:
    """For the reader. The status itself is the same in every language."""
    return {
        "right": translate("right"),
        "not right yet": translate("not right yet"),
        "not yet attempted": translate("not yet attempted"),
        "unchecked": translate("not checked since the kernel started"),
        "unknown": translate("unknown"),
        "withdrawn": translate("withdrawn"),
    }[status]


def _get_cell_number() -> int | None:
    shell = get_ipython()
    return None if shell is None else shell.execution_count


class Checker:
    """Checks answers against a directory of keys, one JSON file for each sheet."""

    def __init__(self, key_directory: Path) -> None:
        self._key_directory = key_directory
        self._statuses: dict[str, str] = {}

    def check(self, task_id: str, answer: object = ...) -> CheckResult:
        """Show whether `answer` solves the task, as in `check("2.1.3", 0.5)`.

        An answer is a number, list, array or Series, an option's letter, or a function.
        """
        task_id = str(task_id).strip()
        result = CheckResult(
            task_id, *self._judge_id(task_id, answer), _get_cell_number()
        )
        self._statuses[task_id] = result.status
        print(result)
        return result

    def progress(self, sheet: str) -> None:
        """List the latest verdict on each task of a sheet, as in `progress("2.1")`."""
        statuses = {
            task_id: self._statuses.get(task_id, "unchecked")
            for task_id in self._load_tasks(str(sheet))
        }
        if not statuses:
            print(
                translate(
                    t'There is no sheet {sheet!r}. Name it as in progress("2.1").'
                )
            )
            return
        right_count = list(statuses.values()).count("right")
        count = len(statuses)
        print(translate(t"Sheet {sheet}: {right_count} of {count} tasks right"))
        for task_id, status in statuses.items():
            print(f"  {task_id:<7} {describe_status(status)}")

    def _judge_id(self, task_id: str, answer: object) -> tuple[str, str]:
        if task := self._load_tasks(task_id.rpartition(".")[0]).get(task_id):
            return judge_answer(task, answer)
        migrations = tomllib.loads(MIGRATIONS_PATH.read_text("utf-8"))
        if new_id := migrations["moved_tasks"].get(task_id):
            return self._judge_id(new_id, answer)
        if task_id in migrations["withdrawn_tasks"]:
            return "withdrawn", translate("The course no longer has this task.")
        return "unknown", (
            translate(
                t"There is no task {task_id!r} in exercises/key. Copy the id from the "
                t'task\'s heading, in quotes, as in check("2.1.3", answer).'
            )
        )

    def _load_tasks(self, sheet: str) -> dict[str, Task]:
        # Looked up among the files, so that an id is never used as a path.
        path = {path.stem: path for path in self._key_directory.glob("*.json")}.get(
            sheet
        )
        if path is None:
            return {}
        try:
            return {task["id"]: task for task in json.loads(path.read_bytes())}
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(
                translate(
                    t"The answer key {path} is damaged. Delete it and run "
                    t"`course copy` on this directory, or `git restore` it in a "
                    t"clone."
                )
            ) from error
