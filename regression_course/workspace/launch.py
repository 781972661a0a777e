"""`course open`: JupyterLab on the overview."""

import os
import signal
import tempfile
from pathlib import Path
from urllib.parse import quote

lazy from ipykernel.kernelspec import write_kernel_spec
lazy from jupyterlab.labapp import LabApp

from regression_course.layout import LECTURES, OVERVIEW, CourseLayout


def launch_jupyterlab(course: CourseLayout, path: Path, options: list[str]) -> None:
    """Serve `course` until Ctrl+C. Show `path` if it is a file, else the overview."""
    candidates = [path, course.root / OVERVIEW, *course.list_notebooks(LECTURES)]
    first_page = next(filter(Path.is_file, candidates), course.root)
    with tempfile.TemporaryDirectory() as kernel_directory:
        # It precedes a user's own "python3" kernel, which may lack our libraries.
        write_kernel_spec(Path(kernel_directory, "kernels", "python3"))
        search_path = filter(None, [kernel_directory, os.environ.get("JUPYTER_PATH")])
        os.environ["JUPYTER_PATH"] = os.pathsep.join(search_path)
        # Without a terminal Jupyter shuts its kernels down on SIGTERM only.
        signal.signal(signal.SIGINT, lambda *_: signal.raise_signal(signal.SIGTERM))
        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={course.root}",
                f"--LabApp.default_url=/lab/tree/{quote(course.get_name(first_page))}",
                "--ServerApp.answer_yes=True",  # one Ctrl+C is enough
                "--ServerApp.allow_root=True",  # a container often has no other user
                *options,
            ]
        )
