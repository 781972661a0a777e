"""A JupyterHub service that enforces the memory limit and the roster.

RLIMIT_DATA applies to one process. This service limits the total of each student.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

import psutil
import roster

from course_hub.accounts import group_processes_by_uid, kill_processes
from course_hub.settings import Settings, load_settings

POLL_INTERVAL_SECONDS = 1
# An editor truncates the roster for a moment when it saves.
REMOVAL_DELAY_SECONDS = 5

logger = logging.getLogger("monitor")


def find_servers(hub: psutil.Process, settings: Settings) -> dict[str, psutil.Process]:
    """Map each username to its server: a child of `hub` under a student's account."""
    servers = {}
    for child in hub.children():
        with suppress(psutil.NoSuchProcess):
            if child.uids().real != 0 and child.status() != psutil.STATUS_ZOMBIE:
                servers[child.username().removeprefix(settings.account_prefix)] = child
    return servers


def measure_memory(
    processes: set[psutil.Process], get_size: Callable[[psutil.Process], int]
) -> dict[psutil.Process, int]:
    sizes = {}
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            sizes[process] = get_size(process)
    return sizes


def select_processes_to_kill(
    processes: set[psutil.Process], server: psutil.Process, limit_bytes: int
) -> list[psutil.Process]:
    """Select the largest processes until the rest fit the limit, but never `server`."""
    # RSS is cheap to read, but counts a shared page once per process. PSS divides it.
    sizes = measure_memory(processes, lambda process: process.memory_info().rss)
    if sum(sizes.values()) <= limit_bytes:
        return []
    sizes = measure_memory(processes, lambda process: process.memory_full_info().pss)
    excess_bytes = sum(sizes.values()) - limit_bytes
    candidates = sorted(sizes.keys() - {server}, key=sizes.__getitem__)
    selected = []
    while excess_bytes > 0 and candidates:
        selected.append(candidates.pop())
        excess_bytes -= sizes[selected[-1]]
    return selected


def main() -> None:
    logging.basicConfig(format="[%(levelname).1s %(asctime)s %(name)s] %(message)s")
    settings, hub = load_settings(), psutil.Process().parent()
    unlisted_since: dict[str, float] = {}
    while hub is not None and hub.is_running():
        servers, now = find_servers(hub, settings), time.monotonic()
        try:
            unlisted = servers.keys() - roster.read_roster().keys()
        except OSError:
            unlisted = set()  # an unreadable roster must not stop every server
        unlisted_since = {name: unlisted_since.get(name, now) for name in unlisted}
        processes_by_uid = group_processes_by_uid()
        for username, server in servers.items():
            with suppress(psutil.NoSuchProcess):
                uid = server.uids().real
                if now - unlisted_since.get(username, now) >= REMOVAL_DELAY_SECONDS:
                    logger.warning("%s is not on the roster: stopping.", username)
                    kill_processes(uid)
                for process in select_processes_to_kill(
                    processes_by_uid[uid], server, settings.memory_limit_bytes
                ):
                    message = "%s exceeds memory_limit_mb = %d: killing PID %d."
                    logger.warning(
                        message, username, settings.memory_limit_mb, process.pid
                    )
                    process.kill()
        time.sleep(POLL_INTERVAL_SECONDS)


if __name__ == "__main__":
    main()
