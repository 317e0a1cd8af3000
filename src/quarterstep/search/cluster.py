"""Runs a search's tasks on a Dask cluster. A result depends only on its task, so a lost one is just run again."""

import concurrent.futures
import contextlib
import functools
import itertools
import logging
import pickle
import threading
import time
import warnings
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from quarterstep.errors import QuarterstepError
from quarterstep.search.courses import Course, Result, Task, run_on_this_thread
from quarterstep.search.explore import REVISIT_ROOT
from quarterstep.search.scouts import NotCompiledError

CONNECT_SECONDS = 5
WORKERLESS_SECONDS = 60
SILENT_SECONDS = 60
_CLOSING_SECONDS = 2
_POLL_SECONDS = 0.25
_ADDRESS_HINT = "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
_INSTALL_HINT = "the scheduler and every worker need the same Quarterstep and Dask as this machine"


class ClusterError(QuarterstepError):
    """The cluster could not finish a task, whose result the search has therefore not begun to take in."""


class AbandonedError(Exception):
    """For `waiting` to raise, to give a task up."""


class Cluster:
    """A connection to a scheduler. While a result is due it keeps calling `waiting`, with whether there are workers.

    Any call of Dask's may wait for ever on a scheduler that is frozen, so those that wait have threads of their own.
    """

    def __init__(self, address: str, waiting: Callable[[bool], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise QuarterstepError("a cluster needs Dask", hint="pip install distributed") from None
        if not address.strip():
            raise QuarterstepError("the scheduler's address is empty", hint=_ADDRESS_HINT)
        for name in ("distributed", "distributed.client"):  # They log tracebacks of what is raised here as an error.
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._distributed, self._address, self._waiting = distributed, address, waiting
        self._numbers = itertools.count()  # Results are taken in order, so tasks are best done in order.
        self._sent: tuple[str, Any] = ("", None)
        connect = functools.partial(distributed.Client, address, timeout=CONNECT_SECONDS, set_as_default=False)
        try:
            self._client = _in_the_background(connect).result(2 * CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            cause = str(error) or "it is silent"
            raise QuarterstepError(f"no Dask scheduler answers at {address!r}: {cause}", hint=_ADDRESS_HINT) from None

    def submit(self, course: Course, task: Task[Result]) -> Callable[[], Result]:
        sent = self._send(course)
        with self._translating_errors():
            # As bytes, since Dask would look inside it for tasks, and the scheduler need not unpack it.
            future = self._client.submit(_run, sent, pickle.dumps(task), pure=False, priority=-next(self._numbers))
        return functools.partial(self._result_of, future)

    def close(self) -> None:
        concurrent.futures.wait([_in_the_background(self._client.close)], _CLOSING_SECONDS)

    def _send(self, course: Course) -> Any:
        """The course goes as a task and not as scattered data, so that it outlives the workers that hold it."""
        if self._sent[0] != course.key:
            packed = zlib.compress(_pickled(course), 1)
            with self._translating_errors(), warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                self._sent = course.key, self._client.submit(_Parcel, packed, key=f"course-{course.key}")
            self._preparations = _in_the_background(functools.partial(self._prepare_workers, self._sent[1]))
        return self._sent[1]

    def _prepare_workers(self, sent: Any) -> list[Any]:
        """Have them all compile the level at once, and not each when its first task comes."""
        task, submit = pickle.dumps(REVISIT_ROOT), self._client.submit
        return [submit(_run, sent, task, workers=[worker], pure=False) for worker in self._client.nthreads()]

    def _result_of(self, future: Any) -> Any:
        with self._translating_errors():
            result, census = _in_the_background(future.result), None
            heard = staffed = time.monotonic()
            while not concurrent.futures.wait([result], _POLL_SECONDS).done:
                census = census or _in_the_background(self._client.nthreads)
                if census.done():
                    heard = time.monotonic()
                    staffed, census = heard if census.result() else staffed, None
                self._waiting(staffed == heard)
                if time.monotonic() - heard > SILENT_SECONDS:
                    raise self._lost()
                if heard - staffed > WORKERLESS_SECONDS:
                    raise ClusterError(
                        f"the scheduler has had no workers for {WORKERLESS_SECONDS} seconds",
                        hint=f"start one: dask worker {self._address}",
                    )
            return pickle.loads(result.result())

    @contextlib.contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except (ClusterError, AbandonedError, NotCompiledError):
            raise
        except QuarterstepError as error:
            raise ClusterError(error.message, where=error.where, hint=error.hint) from None
        except self._distributed.KilledWorker:
            raise ClusterError("several workers died on the same task", hint="see their logs") from None
        except (OSError, concurrent.futures.CancelledError) as error:
            raise self._lost() from error
        except Exception as error:  # Anything can come back from another machine.
            if self._client.status != "running":
                raise self._lost() from error
            raise ClusterError(f"the cluster failed: {error!r}", hint=_INSTALL_HINT) from error

    def _lost(self) -> ClusterError:
        return ClusterError(f"the Dask scheduler at {self._address!r} has stopped answering")


class _Parcel:
    """A course, which only the workers that use it unpack."""

    def __init__(self, packed: bytes) -> None:
        self._packed = packed

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parcel, (self._packed,)

    @functools.cached_property
    def course(self) -> Course:
        return pickle.loads(zlib.decompress(self._packed))


def _run(parcel: _Parcel, task: bytes) -> bytes:
    return pickle.dumps(run_on_this_thread(parcel.course, pickle.loads(task)))


def _pickled(course: Course) -> bytes:
    import cloudpickle  # It comes with Dask, and takes a user's lambdas.

    try:
        return cloudpickle.dumps(course)
    except (pickle.PicklingError, TypeError) as error:
        hint = "the goal, score and place, and whatever they refer to, must be things that cloudpickle takes"
        raise QuarterstepError(f"this search cannot be sent to workers: {error}", hint=hint) from None


def _in_the_background(call: Callable[[], Result]) -> concurrent.futures.Future[Result]:
    """Unlike an executor's thread, this one does not keep the process from ending."""
    future = concurrent.futures.Future[Result]()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="quarterstep", daemon=True).start()
    return future
