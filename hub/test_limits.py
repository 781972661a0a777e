"""Resource limits, process clean-up and SSH access. Run with .ci/hub.

Every allocation and fork loop is bounded, so a failing limit cannot exhaust the host.
"""

import subprocess
import time
from pathlib import Path

import pytest
from loopback import run_hub, wait_until
from loopback_client import LECTURE_PATH, KernelError, StudentClient

# The smallest values that settings.toml accepts.
MEMORY_LIMIT_MB, PROCESS_LIMIT = 768, 64
START_DETACHED_PROCESS = """
import subprocess
subprocess.run("setsid nohup sleep 600 >/dev/null 2>&1 &", shell=True, check=True)
"""


@pytest.fixture(scope="module")
def hub():
    limits = {"memory_limit_mb": MEMORY_LIMIT_MB, "process_limit": PROCESS_LIMIT}
    with run_hub(["anna", "ben", "dora"], tls=False, subdomains=False, **limits) as hub:
        yield hub


@pytest.fixture(scope="module", autouse=True)
def idle_hub(tmp_path_factory):
    """A second hub, started first so that its timeout elapses during other tests."""
    # On a loaded machine, copying the whole course can take longer than the timeout.
    directory = tmp_path_factory.mktemp("idle")
    lecture, course_root = directory / LECTURE_PATH, directory / "regression-course"
    lecture.parent.mkdir(parents=True)
    lecture.write_text('{"cells": [{"source": "# lecture"}]}', "utf-8")
    (course_root / "helpers.py").touch()
    options = {"course_root": course_root, "idle_minutes": 0.4}
    with run_hub(["anna"], tls=False, subdomains=False, **options) as hub:
        start_detached_process(hub, StudentClient(hub, "anna"))
        yield hub


@pytest.fixture(scope="module")
def client(hub):
    return StudentClient(hub, "anna")


@pytest.fixture(scope="module")
def other_kernel(hub):
    """Another student's kernel, whose variables must survive each test."""
    other_client = StudentClient(hub, "ben")
    with other_client.start_kernel() as kernel:
        output = "".join(map(kernel.execute_code, other_client.read_lecture_code()))
        assert "39.9359" in output
        kernel.execute_code("answer = 42")
        yield kernel


def assert_unaffected(kernel):
    assert kernel.execute_code("!echo {answer}").strip() == "42"


def start_detached_process(hub, client):
    with client.start_kernel() as kernel:
        kernel.execute_code(START_DETACHED_PROCESS)
    assert hub.find_process(client.username, "['sleep', '600']").is_running()


def test_kernel_that_keeps_allocating_fails_alone(hub, client, other_kernel):
    server = hub.find_process("anna", "jupyterhub-singleuser")
    # Either RLIMIT_DATA or the monitor stops the loop, whichever comes first.
    with (
        client.start_kernel() as kernel,
        pytest.raises(KernelError, match="MemoryError|The kernel died"),
    ):
        kernel.execute_code(
            f"blocks = [b'x' * 2**20 for _ in range({2 * MEMORY_LIMIT_MB})]"
        )
    assert_unaffected(other_kernel)
    assert server.is_running()
    with client.start_kernel() as kernel:
        assert kernel.execute_code("print(6 * 7)") == "42\n"


def test_oversized_array_raises_memory_error_and_keeps_variables(client):
    with client.start_kernel() as kernel:
        kernel.execute_code("import numpy as np; answer = 42")
        with pytest.raises(KernelError, match="MemoryError: Unable to allocate"):
            kernel.execute_code(f"np.ones({MEMORY_LIMIT_MB} * 2**20, dtype=np.uint8)")
        assert_unaffected(kernel)


def test_memory_limit_applies_to_the_sum_of_kernels(hub, client, other_kernel):
    with client.start_kernel() as large_kernel, client.start_kernel() as small_kernel:
        large_pid = int(large_kernel.execute_code("import os; print(os.getpid())"))
        large_kernel.execute_code("block = b'x' * 400 * 2**20")
        small_kernel.execute_code("answer = 42; block = b'x' * 300 * 2**20")
        wait_until(lambda: f"killing PID {large_pid}." in hub.read_log(), 30)
        wait_until(lambda: large_pid not in {p.pid for p in hub.list_processes()}, 30)
        assert_unaffected(small_kernel)
    assert_unaffected(other_kernel)


def test_memory_shared_by_forks_is_counted_once(client):
    with client.start_kernel() as kernel:
        exit_codes = kernel.execute_code("""
import multiprocessing, time
block = b"x" * 250 * 2**20
context = multiprocessing.get_context("fork")
workers = [context.Process(target=time.sleep, args=[3]) for _ in range(4)]
for worker in workers:
    worker.start()
for worker in workers:
    worker.join()
print([worker.exitcode for worker in workers])
""")
    assert "[0, 0, 0, 0]" in exit_codes


def test_kernel_that_keeps_forking_fails_alone(hub, client, other_kernel):
    with client.start_kernel() as kernel:
        kernel.execute_code("import subprocess; children = []")
        with pytest.raises(KernelError, match="BlockingIOError"):
            kernel.execute_code(f"""
for _ in range({2 * PROCESS_LIMIT}):
    children.append(subprocess.Popen(["sleep", "60"]))
""")
        assert len(hub.list_processes("anna")) <= PROCESS_LIMIT
        assert_unaffected(other_kernel)
        kernel.execute_code("for child in children: child.kill(); child.wait()")


def test_oom_killer_prefers_a_students_process_to_the_hub(hub, client):
    server = hub.find_process("anna", "jupyterhub-singleuser")
    server_score, hub_score = (
        int(Path(f"/proc/{pid}/oom_score_adj").read_text("ascii"))
        for pid in (server.pid, server.ppid())
    )
    assert server_score > hub_score


def test_detached_process_ends_with_the_server(hub, client, other_kernel):
    start_detached_process(hub, client)
    client.stop_server()
    wait_until(lambda: not hub.list_processes("anna"), 30)
    assert_unaffected(other_kernel)


def test_only_the_removed_student_is_signed_out_and_stopped(hub, other_kernel):
    removed_client = StudentClient(hub, "dora")
    start_detached_process(hub, removed_client)
    path = hub.state_directory / "students.txt"
    text = path.read_text("utf-8")
    # While an editor saves, the file can be missing or empty for one poll or two.
    path.unlink()
    time.sleep(1.2)
    path.touch()
    time.sleep(1.2)
    # A line without a password does not remove its student.
    path.write_text(text.replace(hub.passwords["ben"], ""), "utf-8")
    hub.remove_from_roster("dora")

    assert "/hub/login" in removed_client.session.get(f"{hub.url}/hub/home").url
    wait_until(lambda: not hub.list_processes("dora"), 30)
    assert (hub.get_home("dora") / LECTURE_PATH).is_file()
    assert_unaffected(other_kernel)


def test_idle_server_and_detached_process_are_stopped(idle_hub):
    wait_until(lambda: not idle_hub.list_processes())
    assert "Culling server anna" in idle_hub.read_log()
    assert (idle_hub.get_home("anna") / LECTURE_PATH).is_file()


def run_ssh(key_path, account_name):
    """Run `whoami` through the system's sshd, connected by a pipe instead of a port."""
    sshd = f"/usr/sbin/sshd -i -f /dev/null -h {key_path} -o UsePAM=yes"
    options = {
        "ProxyCommand": sshd,
        "BatchMode": "yes",
        "IdentitiesOnly": "yes",
        "IdentityAgent": "none",
        "StrictHostKeyChecking": "no",
        "UserKnownHostsFile": "/dev/null",
    }
    command = ["ssh", "-F", "/dev/null", "-i", key_path, "-l", account_name]
    command += [f"-o{name}={value}" for name, value in options.items()]
    return subprocess.run(
        [*command, "localhost", "whoami"], capture_output=True, encoding="utf-8"
    )


def test_authorized_keys_give_no_ssh_access(idle_hub, tmp_path):
    hub, key_path = idle_hub, tmp_path / "key"
    account_name = f"{hub.account_prefix}anna"
    Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
    subprocess.run(["ssh-keygen", "-q", "-N", "", "-f", key_path], check=True)
    public_key = key_path.with_suffix(".pub").read_text("ascii").strip()
    with StudentClient(hub, "anna").start_kernel() as kernel:
        kernel.execute_code(
            f"!mkdir ~/.ssh && echo {public_key} > ~/.ssh/authorized_keys"
        )
    assert run_ssh(key_path, account_name).returncode == 255

    # An upgraded hub has accounts without an expiry date, for which the key works.
    subprocess.run(["usermod", "--expiredate", "", account_name], check=True)
    assert run_ssh(key_path, account_name).stdout == f"{account_name}\n"
    hub.remove_from_roster("anna")
    hub.stop_server()
    hub.start_server()
    assert run_ssh(key_path, account_name).returncode == 255
