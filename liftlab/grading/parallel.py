"""A `map` that uses several processes for a large class."""

import gc
import io
import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from liftlab.grading.assignment_catalog import AssignmentCatalog
from liftlab.homework.assignment import Assignment

MIN_ITEMS_PER_PROCESS = 100  # with fewer, process startup costs more than it saves
MAX_PROCESSES = 8
_CHUNK_SIZE = 20  # items sent to a worker at once

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_worker_catalog: AssignmentCatalog  # set once in each worker process


def map_in_processes(
    function: Callable[[_Item], _Result], items: Sequence[_Item], catalog: AssignmentCatalog
) -> Iterator[_Result]:
    """Yield `function(item)` for each of `items`, in order.

    `function`, the items and the results may refer to assignments in `catalog`. These cannot be
    pickled, so they pass between processes by name.
    """
    process_count = min(os.cpu_count() or 1, len(items) // MIN_ITEMS_PER_PROCESS, MAX_PROCESSES)
    if process_count < 2:
        yield from map(function, items)
        return
    tasks = (_serialize_value((function, item)) for item in items)
    with ProcessPoolExecutor(
        process_count, initializer=_initialize_worker, initargs=(catalog,)
    ) as pool:
        for result in pool.map(_run_task, tasks, chunksize=_CHUNK_SIZE):
            yield _deserialize_value(result, catalog)


def _initialize_worker(catalog: AssignmentCatalog) -> None:
    global _worker_catalog
    _worker_catalog = catalog
    gc.freeze()  # garbage collection then skips the objects inherited from the parent process


def _run_task(task: bytes) -> bytes:
    function, item = _deserialize_value(task, _worker_catalog)
    return _serialize_value(function(item))


class _AssignmentPickler(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return value.name if isinstance(value, Assignment) else None


class _AssignmentUnpickler(pickle.Unpickler):
    def __init__(self, data: bytes, catalog: AssignmentCatalog) -> None:
        super().__init__(io.BytesIO(data))
        self._catalog = catalog

    def persistent_load(self, name: str) -> Assignment:
        return self._catalog.by_name[name]


def _serialize_value(value: object) -> bytes:
    buffer = io.BytesIO()
    _AssignmentPickler(buffer).dump(value)
    return buffer.getvalue()


def _deserialize_value(data: bytes, catalog: AssignmentCatalog) -> Any:
    return _AssignmentUnpickler(data, catalog).load()
