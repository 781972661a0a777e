"""The students' Unix accounts and their processes."""

import pwd
import resource
import subprocess
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import psutil

from course_hub.settings import Settings

# sshd and PAM reject an expired account, whatever its authorized_keys contains. The
# hub calls setuid, which ignores the date. Day 0 can mean "no expiry": see shadow(5).
_EXPIRY_OPTION = "--expiredate=1970-01-02"
# Under memory pressure, Linux then kills a student's process before the hub or proxy.
_OOM_SCORE_ADJUSTMENT = 500


def find_account(username: str, settings: Settings) -> pwd.struct_passwd | None:
    try:
        return pwd.getpwnam(settings.account_prefix + username)
    except KeyError:
        return None


def ensure_account(username: str, settings: Settings) -> pwd.struct_passwd:
    """Return the student's account; create it with a private home if it is missing."""
    account_name = settings.account_prefix + username
    if find_account(username, settings) is None:
        home_options = ["--create-home", "--base-dir", settings.homes]
        privacy_options = ["--user-group", "--key", "HOME_MODE=0700"]
        options = [*home_options, *privacy_options, "--shell=/bin/bash", _EXPIRY_OPTION]
        subprocess.run(["useradd", *options, account_name], check=True)
    return pwd.getpwnam(account_name)


def disable_login(account: pwd.struct_passwd) -> None:
    subprocess.run(["usermod", _EXPIRY_OPTION, account.pw_name], check=True)


def limit_current_process(settings: Settings) -> None:
    """Set hard limits, which all descendants inherit and only root can raise."""
    # RLIMIT_AS would also count the mapped libraries and reserved address ranges.
    resource.setrlimit(resource.RLIMIT_DATA, (settings.memory_limit_bytes,) * 2)
    resource.setrlimit(resource.RLIMIT_NPROC, (settings.process_limit,) * 2)
    Path("/proc/self/oom_score_adj").write_text(str(_OOM_SCORE_ADJUSTMENT), "ascii")


def group_processes_by_uid() -> defaultdict[int, set[psutil.Process]]:
    processes_by_uid = defaultdict(set)
    for process in psutil.process_iter():
        with suppress(psutil.NoSuchProcess):
            processes_by_uid[process.uids().real].add(process)
    return processes_by_uid


def kill_processes(uid: int) -> None:
    """Kill every process of `uid`, including those that left the server's session."""
    # Suspend all of them first, so that none can fork a replacement.
    suspended: set[psutil.Process] = set()
    while running := group_processes_by_uid()[uid] - suspended:
        for process in running:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        suspended |= running
    for process in suspended:
        with suppress(psutil.NoSuchProcess):
            process.kill()
