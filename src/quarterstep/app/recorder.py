"""Keeps the file of a recording up to date during play, so that little is lost if the process is killed."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from quarterstep.app.storage import Report
from quarterstep.app.timeline import Timeline
from quarterstep.errors import QuarterstepError
from quarterstep.files import is_stream
from quarterstep.world.inputs import Input
from quarterstep.world.replay import Replay

SAVE_SECONDS = 1.0


class Recorder:
    """Writes on another thread, so that play never waits for the disk."""

    def __init__(self, timeline: Timeline, path: Path, report: Report) -> None:
        self._timeline = timeline
        self._path = path
        self._report = report
        self._writer = ThreadPoolExecutor(1, "recorder")
        self._writing: Future[None] | None = None
        self._written: Replay | None = None
        self._waited = 0.0
        self._failing = False
        self._is_stream = is_stream(path)  # A pipe can take only the final recording.

    def update(self, seconds: float) -> None:
        """Call this on each frame."""
        self._waited += seconds
        if self._writing and self._writing.done():
            self._take_outcome(self._writing)
        recording = self._timeline.recording
        # A replay that is playing may come from this very file, which must not be cut short.
        if not recording or self._timeline.playing_back or self._is_stream:
            return
        if self._waited >= SAVE_SECONDS and not self._writing:
            self._waited = 0.0
            self._writing = self._writer.submit(self._write, recording, recording.inputs.copy())

    def close(self) -> None:
        """Write the whole recording. A failure now is an error."""
        self._writer.shutdown()
        if self._timeline.recording:
            self._timeline.recording.save(self._path)

    def _write(self, recording: Replay, inputs: list[Input]) -> None:
        written = self._written
        if not (written and written.start is recording.start and written.inputs == inputs):
            replay = Replay(recording.start, inputs)
            replay.save(self._path)
            self._written = replay

    def _take_outcome(self, writing: Future[None]) -> None:
        """Of failures in a row, only the first is reported."""
        self._writing = None
        try:
            writing.result()
        except QuarterstepError as error:
            if not self._failing:
                self._report(f"{self._path}: {error.message}; the recording goes on, and will be written when it can")
            self._failing = True
        else:
            self._failing = False
