"""One thread's round of a batch's levels. It is one call, so that Python costs no more for many levels than for one."""

from quarterstep.batch.rolling import Job
from quarterstep.numeric.kernels import threaded_entry, wide_kernel
from quarterstep.numeric.primitives import call_function
from quarterstep.numeric.records import Address, Record
from quarterstep.world.compiled.records import Tag

NONE_FAILED = -1


class Stop(Record):
    """A level, as one thread runs a loop in it."""

    loop: Address
    context: Address
    job: Address


@threaded_entry
@wide_kernel
def go_round(stops: int, count: int, first: int) -> int:
    """Run the loop in each level that has worlds left to do. Gives the number of the one in which that failed."""
    for turn in range(count):
        number = (first + turn) % count
        stop = Stop.at(stops, number)
        job = Job.at(stop.job, 0)
        if job.ticket < job.end and call_function(stop.loop, stop.context, Tag.INT, 0) == Tag.FAILED:
            return number
    return NONE_FAILED
