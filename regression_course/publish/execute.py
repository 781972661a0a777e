"""Executing notebooks, each in a fresh kernel of this Python."""

import asyncio
import os
import re
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode, from_dict

from regression_course.errors import CourseError

MAX_KERNELS = 8  # each takes about 300 MB


def process_notebooks(
    paths: Sequence[Path], process: Callable[[Path], Awaitable[str]]
) -> None:
    """Process a notebook on each core, and print each result with the progress.

    A notebook that fails does not stop the others; all errors are raised at the end.
    """
    semaphore = asyncio.Semaphore(min(os.process_cpu_count() or 1, MAX_KERNELS))
    errors: list[str] = []
    numbers = iter(range(1, len(paths) + 1))

    async def process_path(path: Path) -> None:
        async with semaphore:
            try:
                result = await process(path)
            except CourseError as error:
                errors.append(str(error))
                result = "failed"
        name = f"{path.parent.name}/{path.name}"
        print(f" [{next(numbers)}/{len(paths)}] {name} {result}", flush=True)

    async def process_paths() -> None:
        await asyncio.gather(*map(process_path, paths))

    # ZeroMQ does not support the default event loop of Windows.
    asyncio.run(process_paths(), loop_factory=asyncio.SelectorEventLoop)
    if errors:
        raise CourseError("\n\n".join(errors))


async def execute_notebook(notebook: NotebookNode, path: Path) -> NotebookNode:
    """A copy of `notebook`, executed in the directory of `path`; a dot per cell."""
    # With no directories to search, a user's own "python3" kernel cannot replace ours.
    manager = AsyncKernelManager(
        kernel_name="python3",
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        transport_encryption="auto",
    )
    client = NotebookClient(
        from_dict(notebook),
        km=manager,
        resources={"metadata": {"path": str(path.parent)}},
        record_timing=False,
        coalesce_streams=True,
    )
    with tempfile.TemporaryDirectory() as directory:
        if os.name == "posix":  # another process can take a port before the kernel does
            manager.transport, manager.ip = "ipc", f"{directory}/kernel"
        try:
            await client.async_start_new_kernel()
            await client.async_start_new_kernel_client()
            await _execute_cells(client, path)
        finally:
            if client.kc:
                client.kc.stop_channels()
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)
    return client.nb


async def _execute_cells(client: NotebookClient, path: Path) -> None:
    """One by one, because `client.async_execute` turns Ctrl+C into a traceback."""
    for index, cell in enumerate(client.nb.cells):
        try:
            await client.async_execute_cell(cell, index, client.code_cells_executed + 1)
        except (CellExecutionError, DeadKernelError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from error  # nbclient calls it a death
            cause = re.sub(r"\x1b\[[\d;]*m", "", str(error)).strip()
            raise CourseError(
                f"{path} stopped in cell {index + 1} and was left as it was.\n\n{cause}"
            ) from error
        if cell.cell_type == "code":
            print(".", end="", flush=True)
