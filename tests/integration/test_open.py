"""`course open` starts and stops JupyterLab."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from support.files import write_files

ROOT = Path(__file__).resolve().parents[2]
LECTURE = "notebooks/a.ipynb"
RECORD = ".course-record.json"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links or signals")


@posix_only
def test_open_copies_serves_with_a_token_and_this_python_and_stops(tmp_path):
    foreign = {"argv": ["other-python"], "display_name": "x", "language": "python"}
    write_files(tmp_path, {"jupyter/kernels/python3/kernel.json": json.dumps(foreign)})
    own = ("JUPYTER_PATH", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")
    environment = dict.fromkeys(own, str(tmp_path / "jupyter"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = "from regression_course.cli import main; main()"
    server = subprocess.Popen(
        [sys.executable, "-c", command, "open", "--port", str(port), "--no-browser"],
        cwd=tmp_path,
        env=os.environ | environment | {"PYTHONPATH": str(ROOT)},
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    try:
        link = r"(http://localhost:\d+)/lab/tree/notebooks/2.0-overview.ipynb(\?\S+)"
        found = next(filter(None, (re.search(link, line) for line in server.stderr)))
        address, token = found.groups()
        while server.poll() is None:  # Jupyter prints the link just before it listens
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.05)

        def request_api(path, body=None):
            with urllib.request.urlopen(f"{address}/api/{path}", body) as reply:
                return json.load(reply)

        with pytest.raises(urllib.error.HTTPError, match="403"):
            request_api("contents")
        assert request_api(f"contents/helpers.py{token}")["writable"]
        kernel = request_api(f"kernelspecs/python3{token}")["spec"]
        assert kernel["argv"][0] == sys.executable
        request_api(f"kernels{token}", b"{}")
        server.send_signal(signal.SIGINT)
        log = server.communicate(timeout=60)[1]
    finally:
        server.kill()
    assert server.returncode == 0
    assert "Shutting down 1 kernel" in log
    assert (tmp_path / "regression-course" / RECORD).is_file()


def test_copy_never_takes_the_working_directory_as_its_source(tmp_path):
    directory = tmp_path / "first"
    write_files(directory, {"helpers.py": "", LECTURE: ""})
    command = [sys.executable, "-P", "-m", "regression_course", "copy", "../second"]
    subprocess.run(command, cwd=directory, check=True)
    for name in ("helpers.py", "LICENSE"):
        copied = directory.parent / "second" / name
        assert copied.read_bytes() == (ROOT / name).read_bytes()
