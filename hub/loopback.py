"""A temporary hub on 127.0.0.1, for the tests and the benchmark.

Needs root, and the Python of an environment that hub/install created.
"""

import json
import pwd
import random
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from pathlib import Path
from urllib.parse import quote_plus

import psutil

from regression_course.layout import CourseLayout

PROJECT_ROOT = Path(__file__).resolve().parents[1]
INSTALLED_HUB_DIRECTORY = Path(sys.prefix, "hub")


@dataclass
class Hub:
    url: str
    directory: Path
    account_prefix: str
    command: list[str]
    link: str = ""
    passwords: dict[str, str] = field(default_factory=dict)
    _exit_stack: ExitStack = field(default_factory=ExitStack)

    @property
    def repository(self) -> Path:
        return self.directory / "course"

    @property
    def state_directory(self) -> Path:
        return self.directory / "state"

    @property
    def released_link(self) -> str:
        """The course link as version 0.1 printed it."""
        repository = quote_plus(self.repository.as_uri())
        query = f"repo={repository}&targetPath=.course-mirror&urlpath=course"
        return f"{self.url}/hub/user-redirect/git-pull?{query}"

    def get_home(self, username: str) -> Path:
        return self.directory / "homes" / (self.account_prefix + username)

    def read_log(self) -> str:
        return (self.state_directory / "log").read_text("utf-8", "replace")

    def list_processes(self, username: str | None = None) -> list[psutil.Process]:
        """Return the live processes of one student, or by default of all."""
        uids = {
            account.pw_uid
            for account in self.list_accounts()
            if username in (None, account.pw_name.removeprefix(self.account_prefix))
        }
        return [
            process
            for process in psutil.process_iter(["uids", "status"])
            if process.info["uids"].real in uids
            and process.info["status"] != psutil.STATUS_ZOMBIE
        ]

    def find_process(self, username: str, program: str) -> psutil.Process:
        processes = self.list_processes(username)
        return next(each for each in processes if program in str(each.cmdline()))

    def list_accounts(self) -> list[pwd.struct_passwd]:
        prefix = self.account_prefix
        return [each for each in pwd.getpwall() if each.pw_name.startswith(prefix)]

    def remove_from_roster(self, username: str) -> None:
        path = self.state_directory / "students.txt"
        line = f"{username} {self.passwords[username]}"
        path.write_text(path.read_text("utf-8").replace(line, ""), "utf-8")

    def start_server(self) -> None:
        server = self._exit_stack.enter_context(
            _run_daemon(self.command, self.state_directory)
        )
        wait_until(
            lambda: server.poll() is not None or "is now running" in self.read_log()
        )
        if server.returncode is not None:
            raise RuntimeError(f"The hub exited with status {server.returncode}.")
        self.link = self.read_log().split("The course link: ")[1].split()[0]

    def stop_server(self) -> None:
        self._exit_stack.close()


def run_git(directory: Path, *arguments: str) -> None:
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *author, *arguments], cwd=directory, check=True)


def publish_changes(repository: Path, *options: str) -> None:
    run_git(repository, "add", ".")
    run_git(repository, "commit", "--quiet", "--message=Publish", *options)


def create_repository(directory: Path) -> None:
    directory.chmod(0o700)
    run_git(directory, "init", "--quiet", "--initial-branch=main")
    publish_changes(directory)


def wait_until(condition: Callable[[], object], timeout: float = 120) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} is still false after {timeout} s.")
        time.sleep(0.2)


@contextmanager
def run_hub(
    usernames: list[str],
    *,
    tls: bool,
    course_root: Path | None = None,
    **settings: object,
) -> Iterator[Hub]:
    """Follow docs/hub.md, with a repository that only root can read.

    It has the files in `course_root`, or by default this project's course.
    """
    with ExitStack() as stack:
        directory = Path(
            stack.enter_context(tempfile.TemporaryDirectory(dir="/var/tmp"))
        )
        public_port, hub_port, proxy_port = islice(_find_free_ports(), 3)
        host = "hub.localhost" if settings.get("subdomains", True) else "127.0.0.1"
        hub = Hub(
            url=f"{'https' if tls else 'http'}://{host}:{public_port}",
            directory=directory,
            account_prefix=f"t{secrets.token_hex(3)}-",
            command=[
                f"{sys.prefix}/bin/jupyterhub",
                f"--config={INSTALLED_HUB_DIRECTORY}/jupyterhub_config.py",
                f"--JupyterHub.hub_port={hub_port}",
                f"--ConfigurableHTTPProxy.api_url=http://127.0.0.1:{proxy_port}",
            ],
        )
        stack.callback(_remove_accounts, hub)
        for name, mode in ((".", 0o755), ("homes", 0o755), ("state", 0o700)):
            (directory / name).mkdir(exist_ok=True)
            (directory / name).chmod(mode)

        if course_root:
            shutil.copytree(course_root, hub.repository)
        else:
            _copy_project_course(hub.repository)
        create_repository(hub.repository)

        settings |= {
            "url": hub.url,
            "repository": hub.repository.as_uri(),
            "listen": f"127.0.0.1:{public_port}",
            "homes": str(directory / "homes"),
            "account_prefix": hub.account_prefix,
        }
        if tls:
            settings |= _create_certificate(hub.state_directory, host)
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
        (hub.state_directory / "settings.toml").write_text("".join(lines), "utf-8")
        hub.passwords = _create_roster(hub.state_directory, usernames)

        stack.callback(hub.stop_server)
        try:
            hub.start_server()
            yield hub
        except Exception as error:
            error.add_note(hub.read_log()[-5000:])
            raise


def _copy_project_course(directory: Path) -> None:
    course = CourseLayout(PROJECT_ROOT)
    for name, source in course.list_distributed_files(today=date.max).items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, directory / name)


def _create_certificate(directory: Path, host: str) -> dict[str, str]:
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem"
    command = [f"{sys.prefix}/bin/openssl", *request.split(), "-subj", f"/CN={host}"]
    subprocess.run(command, cwd=directory, check=True, capture_output=True)
    return {"certificate": f"{directory}/cert.pem", "key": f"{directory}/key.pem"}


def _create_roster(directory: Path, usernames: list[str]) -> dict[str, str]:
    (directory / "students.txt").write_text("\n".join(usernames), "utf-8")
    script = INSTALLED_HUB_DIRECTORY / "roster.py"
    subprocess.run([sys.executable, script], cwd=directory, check=True)
    tokens = (directory / "students.txt").read_text("utf-8").split()
    return dict(zip(tokens[::2], tokens[1::2], strict=True))


def _find_free_ports() -> Iterator[int]:
    # Below the ephemeral range, so that Linux assigns none before the hub binds it.
    for port in random.sample(range(20000, 32768), 100):
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        yield port


@contextmanager
def _run_daemon(
    command: list[str], directory: Path
) -> Iterator[subprocess.Popen[bytes]]:
    with (directory / "log").open("wb") as log:
        daemon = subprocess.Popen(command, cwd=directory, stdout=log, stderr=log)
    try:
        yield daemon
    finally:
        daemon.terminate()
        with suppress(subprocess.TimeoutExpired):
            daemon.wait(30)
        # The proxy outlives a hub that crashed, but keeps its working directory.
        processes = psutil.process_iter(["cwd"])
        _kill_processes([p for p in processes if p.info["cwd"] == str(directory)])


def _kill_processes(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _remove_accounts(hub: Hub) -> None:
    _kill_processes(hub.list_processes())
    wait_until(lambda: not hub.list_processes())
    for account in hub.list_accounts():
        subprocess.run(["userdel", account.pw_name], check=True)
