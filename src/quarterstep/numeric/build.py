"""Gives the object files of entries: from the disk cache, or else compiled on all cores."""

import concurrent.futures
import contextlib
import hashlib
import os
from collections.abc import Iterator
from concurrent.futures import Future

from quarterstep.numeric import cache, linker
from quarterstep.numeric.declarations import Kernel, Processor
from quarterstep.numeric.progress import Progress
from quarterstep.numeric.workers import Workers

_TITLE = "Compiling the engine (first start only)"
_WORK_FOR_A_PROCESS = 30_000  # Bytes of bytecode, which take several times as long as a process takes to start.
_MOST_PROCESSES = 8  # More would only wait for the largest entry to be optimised.
_LINK_SHARE = 2  # Linking and optimising a kernel takes about half as long as lowering it.
_PATIENCE = 0.2  # Seconds between reports of progress.


def object_files(roots: list[Kernel], processor: Processor) -> dict[Kernel, bytes]:
    keys = cache.fingerprints(roots, linker.toolchain(processor))
    files = _cached(keys)
    if len(files) < len(keys):
        with Progress(_TITLE) as progress, _turn(keys, progress):
            progress.show(0)
            files = _cached(keys)
            files |= _compiled({root: key for root, key in keys.items() if root not in files}, processor, progress)
    return {root: files[root] for root in roots}


def _cached(keys: dict[Kernel, str]) -> dict[Kernel, bytes]:
    return {root: file for root, key in keys.items() if (file := cache.load(cache.name_of(root), key))}


@contextlib.contextmanager
def _turn(keys: dict[Kernel, str], progress: Progress) -> Iterator[None]:
    """Of processes that start together and need the same, such as a trainer's, one compiles and the rest wait."""
    import filelock  # Not at the top, since most starts compile nothing.

    with contextlib.ExitStack() as held:
        if folder := next(cache.writable_folders(), None):
            name = hashlib.sha256(" ".join(keys.values()).encode()).hexdigest()[:2]  # So that few files are left.
            lock = filelock.FileLock(folder / "locks" / name)
            while not lock.is_locked:
                try:
                    held.enter_context(lock.acquire(timeout=_PATIENCE))
                except filelock.Timeout:
                    progress.show(0)
                except OSError:  # The folder is read-only.
                    break
        yield


def _compiled(keys: dict[Kernel, str], processor: Processor, progress: Progress) -> dict[Kernel, bytes]:
    closures = {root: cache.closure(root) for root in keys}
    processes = min(
        _cores(),
        _MOST_PROCESSES,
        _size({*(part for each in closures.values() for part in each)}) // _WORK_FOR_A_PROCESS,
    )
    lowered: dict[Kernel, Future[bytes]] = {}
    linked: dict[Kernel, Future[bytes]] = {}
    weights: dict[Future[bytes], float] = {}
    with Workers(processes, keys, processor) as workers:
        # The largest is first, so that the rest are compiled while it is optimised.
        for root in sorted(keys, key=lambda root: -_size({*closures[root]})):
            for index, part in enumerate(closures[root]):
                if part not in lowered:
                    lowered[part] = workers.lower(root, index)
                    weights[lowered[part]] = _size({part})
            linked[root] = workers.link(root, [lowered[part] for part in closures[root]])
            weights[linked[root]] = _size({*closures[root]}) / _LINK_SHARE
        waiting, total = set(weights), sum(weights.values())
        roots = {job: root for root, job in linked.items()}
        while waiting:
            done, waiting = concurrent.futures.wait(waiting, _PATIENCE, concurrent.futures.FIRST_EXCEPTION)
            for job in done:
                made = job.result()
                if job in roots:
                    cache.store(cache.name_of(roots[job]), keys[roots[job]], made)
            progress.show(1 - sum(weights[job] for job in waiting) / total)
    progress.show(1)
    return {root: job.result() for root, job in linked.items()}


def _size(kernels: set[Kernel]) -> int:
    return sum(len(kernel.function.__code__.co_code) for kernel in kernels)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
