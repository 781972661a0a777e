"""Measure run-all time and memory per student on the hub, and derive a machine size.

Run it in the hub's environment: .ci/hub benchmarks/hub.py [STUDENT_COUNT ...]
"""

import argparse
import math
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "hub"))
from loopback import Hub, run_hub
from loopback_client import StudentClient

# The assumptions of the sizing formula in docs/hub.md.
OPEN_NOTEBOOK_COUNT, BASE_MEMORY_GB, MAX_WAIT_SECONDS = 3, 2, 30


def time_lecture(client: StudentClient, open_kernels: ExitStack) -> float:
    """Return the seconds from requesting a new kernel to the end of the last cell."""
    cells = client.read_lecture_code()
    start_time = time.perf_counter()
    kernel = open_kernels.enter_context(client.start_kernel())
    output = "".join(map(kernel.execute_code, cells))
    if "39.9359" not in output:
        raise RuntimeError(f"The lecture did not print its intercept:\n{output}")
    return time.perf_counter() - start_time


def measure_cpu_seconds(hub: Hub) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in hub.list_processes()))


def measure_memory_mb(hub: Hub) -> float:
    """Sum the proportional set sizes, so that a shared page is counted once."""
    sizes = (process.memory_full_info().pss for process in hub.list_processes())
    return float(sum(sizes) / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("student_counts", nargs="*", type=int, default=[1, 5, 20])
    student_counts = sorted(parser.parse_args().student_counts)
    usernames = [f"student{index}" for index in range(student_counts[-1])]
    clients: list[StudentClient] = []
    with (
        run_hub(usernames, tls=False, subdomains=False) as hub,
        ThreadPoolExecutor(len(usernames)) as pool,
    ):
        print(f"{psutil.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f} before\n")
        print("| Students | Run all (median) | Ratio | CPU | Server | Kernel |")
        print("|---:" * 6 + "|")
        medians = []
        open_kernels = ExitStack()
        time_client = partial(time_lecture, open_kernels=open_kernels)
        for student_count in student_counts:
            new_usernames = usernames[len(clients) : student_count]
            clients += pool.map(partial(StudentClient, hub), new_usernames)
            with open_kernels:  # an account's first run builds matplotlib's font cache
                list(pool.map(time_client, clients))
            server_mb = measure_memory_mb(hub) / student_count
            cpu_seconds_before = measure_cpu_seconds(hub)
            with open_kernels:
                medians.append(median(pool.map(time_client, clients)))
                total_cpu_seconds = measure_cpu_seconds(hub) - cpu_seconds_before
                kernel_mb = measure_memory_mb(hub) / student_count - server_mb
            cpu_seconds = total_cpu_seconds / student_count
            print(
                f"| {student_count} | {medians[-1]:.1f} s "
                f"| {medians[-1] / medians[0]:.1f} | {cpu_seconds:.1f} s "
                f"| {server_mb:.0f} MB | {kernel_mb:.0f} MB |",
                flush=True,
            )
    student_mb = server_mb + OPEN_NOTEBOOK_COUNT * kernel_mb
    for class_size in (30, 300):
        memory_gb = math.ceil(BASE_MEMORY_GB + class_size * student_mb / 1000)
        core_count = math.ceil(class_size * cpu_seconds / MAX_WAIT_SECONDS)
        print(f"{class_size} students: {memory_gb} GB, {core_count} cores")


if __name__ == "__main__":
    main()
