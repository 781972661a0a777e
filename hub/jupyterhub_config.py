"""JupyterHub for one class on one machine.

Start it as root, in a private directory that contains settings.toml and students.txt.
"""

import os
import secrets
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jupyterhub.auth import Authenticator
from jupyterhub.spawner import LocalProcessSpawner, set_user_setuid

HUB_DIRECTORY = Path(__file__).resolve().parent
sys.path.insert(0, str(HUB_DIRECTORY))
import roster  # noqa: E402
from course_hub import accounts  # noqa: E402
from course_hub.publisher import Publisher  # noqa: E402
from course_hub.settings import SETTINGS_PATH, load_settings  # noqa: E402

try:
    settings = load_settings()
except (OSError, ValueError) as error:
    sys.exit(f"Cannot load {SETTINGS_PATH.resolve()}: {error}")
if Path.cwd().stat().st_mode & 0o077:
    sys.exit(f"Other accounts can access the passwords. Run: chmod 700 {Path.cwd()}")
public_url = settings.url.rstrip("/")
idle_timeout = round(settings.idle_minutes * 60)
activity_interval = max(idle_timeout // 12, 1)


class RosterAuthenticator(Authenticator):
    """Read the roster on each request, so that a change needs no restart."""

    async def authenticate(self, handler: object, data: dict[str, str]) -> str | None:
        username, password = data["username"].strip().lower(), data["password"].strip()
        expected = roster.read_roster().get(username)
        if expected and secrets.compare_digest(expected.encode(), password.encode()):
            return username
        return None

    async def refresh_user(self, user: Any, handler: object = None) -> bool:
        return roster.read_roster().get(user.name) is not None

    def add_user(self, user: Any) -> None:
        """At start-up this runs for all who ever signed in, removed students too."""
        if account := accounts.find_account(user.name, settings):
            accounts.disable_login(account)
        super().add_user(user)


class StudentSpawner(LocalProcessSpawner):
    """Run each server under the student's own Unix account, with resource limits."""

    def make_preexec_fn(self, name: str) -> Callable[[], None]:
        switch_user = set_user_setuid(accounts.ensure_account(name, settings).pw_name)

        def prepare_process() -> None:
            accounts.limit_current_process(settings)
            switch_user()

        return prepare_process

    def user_env(self, env: dict[str, str]) -> dict[str, str]:
        account = accounts.ensure_account(self.user.name, settings)
        return env | {
            "USER": account.pw_name,
            "HOME": account.pw_dir,
            "SHELL": account.pw_shell,
            # Short, because a socket's path has at most 107 characters.
            "JUPYTER_RUNTIME_DIR": f"{account.pw_dir}/.run",
        }


def kill_remaining_processes(spawner: StudentSpawner) -> None:
    if account := accounts.find_account(spawner.user.name, settings):
        accounts.kill_processes(account.pw_uid)


os.environ["PATH"] = f"{sys.prefix}/bin:{os.environ['PATH']}"
c = get_config()  # type: ignore[name-defined]  # noqa: F821

scheme = "https" if settings.certificate else "http"
c.JupyterHub.bind_url = f"{scheme}://{settings.listen}"
c.JupyterHub.ssl_cert, c.JupyterHub.ssl_key = settings.certificate, settings.key
c.JupyterHub.public_url = public_url
if settings.subdomains:  # the same-origin policy then isolates the students' pages
    c.JupyterHub.subdomain_host = public_url
    c.JupyterHub.cookie_host_prefix_enabled = public_url.startswith("https:")

c.JupyterHub.authenticator_class = RosterAuthenticator
c.Authenticator.allow_all = True  # authenticate() has already checked the roster
c.Authenticator.auth_refresh_age = 1

# A thread, not a service: while a service restarts, a student could bind its port.
publisher = Publisher(settings.fetch_url, Path("checkout"))
threading.Thread(target=publisher.serve_forever, daemon=True).start()

c.JupyterHub.spawner_class = StudentSpawner
c.LocalProcessSpawner.popen_kwargs = {"umask": 0o077}  # files in /tmp are private too
c.Spawner.post_stop_hook = kill_remaining_processes
c.Spawner.http_timeout = 300  # a whole class starts at once
c.Spawner.env_keep = ["PATH"]
c.Spawner.environment = {
    # Arrow's default allocator reserves 1 GiB, which counts towards RLIMIT_DATA.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "COURSE_ZIP_URL": publisher.url,
    "JUPYTERHUB_ACTIVITY_INTERVAL": str(activity_interval),
    "LANG": "C.UTF-8",
    "OMP_NUM_THREADS": "1",  # the cores are shared, and the matrices small
    "PYTHONNOUSERSITE": "1",  # a package in ~/.local could break the student's server
    "PYTHONPATH": str(HUB_DIRECTORY),
}
c.Spawner.args = [
    "--ServerApp.jpserver_extensions=course_link=True",
    # On a TCP port, any account could subscribe to a kernel's code and outputs.
    "--KernelManager.transport=ipc",
    # An open tab can keep its server active, so idle kernels are culled separately.
    f"--MappingKernelManager.cull_idle_timeout={idle_timeout}",
    "--MappingKernelManager.cull_connected=True",
]

c.JupyterHub.last_activity_interval = activity_interval
culler_options = [f"--timeout={idle_timeout}", f"--cull-every={activity_interval}"]
c.JupyterHub.services = [
    {
        "name": "culler",
        "command": [sys.executable, "-m", "jupyterhub_idle_culler", *culler_options],
    },
    {
        "name": "monitor",
        "command": [sys.executable, "-m", "course_hub.monitor"],
        "environment": {"PYTHONPATH": str(HUB_DIRECTORY)},
    },
]
scopes = ["list:users", "read:users:activity", "read:servers", "delete:servers"]
c.JupyterHub.load_roles = [{"name": "culler", "services": ["culler"], "scopes": scopes}]

print(f"The course link: {public_url}/hub/user-redirect/course", flush=True)
