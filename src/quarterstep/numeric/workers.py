"""The processes that compile. Numba holds Python's lock, and llvmlite one of its own, so threads would gain nothing.

They are not `multiprocessing`'s, which would run the user's script again in each.
"""

import contextlib
import functools
import gc
import importlib
import os
import pickle
import queue
import signal
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, Self, cast

from quarterstep.numeric import cache, linker
from quarterstep.numeric.declarations import Kernel, Processor

Job = int | list[bytes]
"""The place of a kernel in an entry's closure, to lower it; or the bitcode of them all, to link the entry."""


class Workers:
    """Does jobs in the order in which they are given. With fewer than two processes, this one does them itself.

    It also does any job that a worker cannot, so an error in a kernel is raised here, with its traceback.
    """

    def __init__(self, processes: int, keys: dict[Kernel, str], processor: Processor) -> None:
        self._keys = keys
        self._processor = processor
        self._closed = False
        self._processes: list[subprocess.Popen[bytes]] = []
        with contextlib.suppress(OSError):  # A program that embeds Python may have no interpreter to start.
            self._processes.extend(_start() for _ in range(processes if processes > 1 else 0))
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        for process in self._processes:
            self._idle.put(process)
        self._threads = ThreadPoolExecutor(len(self._processes) or 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            with contextlib.suppress(OSError), process:
                pass

    def lower(self, root: Kernel, index: int) -> Future[bytes]:
        return self._threads.submit(self._do, root, index)

    def link(self, root: Kernel, parts: list[Future[bytes]]) -> Future[bytes]:
        return self._threads.submit(lambda: self._do(root, [part.result() for part in parts]))

    def _do(self, root: Kernel, job: Job) -> bytes:
        made = self._ask_a_worker(root, job) if self._processes else None
        if made is None and not self._closed:
            made = _carry_out(root, job, self._processor)
        return made or b""

    def _ask_a_worker(self, root: Kernel, job: Job) -> bytes | None:
        process = self._idle.get()
        try:
            _send(cast(IO[bytes], process.stdin), (cache.name_of(root), self._keys[root], job, self._processor))
            return pickle.load(cast(IO[bytes], process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            process.kill()
            return None
        finally:
            self._idle.put(process)


_closure = functools.lru_cache(1)(cache.closure)  # An entry's jobs come one after another.


def _carry_out(root: Kernel, job: Job, processor: Processor) -> bytes:
    if isinstance(job, list):
        return linker.object_code(root, job, processor)
    from quarterstep.numeric import compiler  # Only a start that compiles imports Numba.

    return compiler.bitcode(_closure(root)[job])


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _start() -> subprocess.Popen[bytes]:
    command = [sys.executable or "", "-P", "-c", f"from {__name__} import serve; serve()"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, filter(None, sys.path)))}
    pipe = subprocess.PIPE
    unseen = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment, creationflags=unseen
    )


def serve() -> None:
    """Be a worker, until the process that started this one stops it or is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    gc.set_threshold(200_000)  # The collector would take a tenth of the time.
    while True:
        name, key, job, processor = pickle.load(sys.stdin.buffer)
        root = _find(name, key, processor)
        _send(answers, root and _carry_out(root, job, processor))


@functools.cache
def _find(name: str, key: str, processor: Processor) -> Kernel | None:
    """The engine's entry of that name, unless its source has changed since the other process read it."""
    module, _, function = name.rpartition(".")
    if not module.startswith("quarterstep."):
        return None
    root = getattr(importlib.import_module(module), function).kernel
    return root if cache.fingerprints([root], linker.toolchain(processor))[root] == key else None
