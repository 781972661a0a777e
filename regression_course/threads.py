"""Threads for NumPy and Arrow, which release the global interpreter lock."""

import operator
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa

from regression_course.translation.messages import current_language

MIN_BYTES = 2**20  # below this, threads cost more time than they save


def map_in_threads[Item, Result](
    function: Callable[[Item], Result],
    items: Sequence[Item],
    count_bytes: Callable[[Item], int] = operator.attrgetter("nbytes"),
) -> list[Result]:
    """Keep the order of `items`, but start with the largest."""
    sizes = list(map(count_bytes, items))
    if sum(sizes) < MIN_BYTES:
        return list(map(function, items))
    order = sorted(range(len(items)), key=sizes.__getitem__, reverse=True)
    # A new thread does not inherit the caller's context variables.
    with ThreadPoolExecutor(
        pa.cpu_count(),
        initializer=current_language.set,
        initargs=(current_language.get(),),
    ) as pool:
        futures = {k: pool.submit(function, items[k]) for k in order}
    return [futures[k].result() for k in range(len(items))]
