"""Runs forays on a Dask cluster. A foray's findings depend only on the foray, so a lost one is just run again."""

import concurrent.futures
import contextlib
import logging
import pickle
import time
import warnings
import zlib
from collections.abc import Callable, Sequence
from typing import Any

from quarterstep.errors import QuarterstepError
from quarterstep.search.explore import Findings, Foray, explore
from quarterstep.search.portable_level import PortableLevel

CONNECT_SECONDS = 5
WORKERLESS_SECONDS = 60
_POLL_SECONDS = 0.25
_ADDRESS_HINT = "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
_INSTALL_HINT = "the scheduler and every worker need the same Quarterstep and Dask as this machine"


class ClusterError(QuarterstepError):
    """The cluster could not finish a round, which the search has therefore not begun to take in."""


class AbandonedError(Exception):
    """For `waiting` to raise, to give a round up."""


class Cluster:
    """A connection to a scheduler. While findings are due it keeps calling `waiting`, with the count of workers."""

    def __init__(self, address: str, waiting: Callable[[int], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise QuarterstepError("a cluster needs Dask", hint="pip install distributed") from None
        if not address.strip():
            raise QuarterstepError("the scheduler's address is empty", hint=_ADDRESS_HINT)
        for name in ("distributed", "distributed.client"):  # They log tracebacks of what is raised here as an error.
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._distributed, self._address, self._waiting = distributed, address, waiting
        self._sent: tuple[str, Any] = ("", None)
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise QuarterstepError(f"no Dask scheduler answers at {address!r}: {error}", hint=_ADDRESS_HINT) from None

    def __call__(self, course: PortableLevel, forays: Sequence[Foray]) -> list[Findings]:
        try:
            sent = self._send(course)
            # Wrapped, since Dask would look inside a tuple for tasks.
            futures = [self._client.submit(_Errand(foray), sent, pure=False) for foray in forays]
            self._wait_for(futures)
            return self._client.gather(futures)
        except (ClusterError, AbandonedError):
            raise
        except QuarterstepError as error:
            raise ClusterError(error.message, hint=error.hint) from None
        except self._distributed.KilledWorker:
            raise ClusterError("several workers died on the same task", hint="see their logs") from None
        except (OSError, concurrent.futures.CancelledError) as error:
            raise self._lost() from error
        except Exception as error:  # Anything can come back from another machine.
            if self._client.status != "running":
                raise self._lost() from error
            raise ClusterError(f"the cluster failed: {error!r}", hint=_INSTALL_HINT) from error

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)

    def _send(self, course: PortableLevel) -> Any:
        """The course goes as a task and not as scattered data, so that it outlives the workers that hold it."""
        if self._sent[0] != course.key:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                packed = zlib.compress(pickle.dumps(course), 1)
                self._sent = course.key, self._client.submit(_unpack, packed, key=f"course-{course.key}")
        return self._sent[1]

    def _wait_for(self, futures: list[Any]) -> None:
        staffed = time.monotonic()
        while due := next((future for future in futures if not future.done()), None):
            with contextlib.suppress(TimeoutError):
                due.exception(timeout=_POLL_SECONDS)  # Only to wait. `distributed.wait` needs a default client.
                continue
            self._waiting(workers := len(self._client.nthreads()))
            if workers:
                staffed = time.monotonic()
            elif time.monotonic() - staffed > WORKERLESS_SECONDS:
                raise ClusterError(
                    f"the scheduler has had no workers for {WORKERLESS_SECONDS} seconds",
                    hint=f"start one: dask worker {self._address}",
                )

    def _lost(self) -> ClusterError:
        return ClusterError(f"the Dask scheduler at {self._address!r} has stopped answering")


class _Errand:
    def __init__(self, foray: Foray) -> None:
        self._foray = foray

    def __call__(self, course: PortableLevel) -> Findings:
        return explore(course, self._foray)


def _unpack(packed: bytes) -> PortableLevel:
    return pickle.loads(zlib.decompress(packed))
