"""The lock that allows one retraining at a time, its progress, and how the last one ended."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from inference.errors import MemebotError

LOCK_WAIT_SECONDS = 0.5  # `progress` takes the lock for an instant, to see whether it is free


class AlreadyRunning(MemebotError):
    """Another process holds the lock."""


class Result(StrEnum):
    PROMOTED = "promoted"
    TOO_FEW_VOTES = "too-few-votes"
    NO_NEW_VOTES = "no-new-votes"
    NOT_BETTER = "not-better"
    FAILED_CHECKS = "failed-checks"
    SUPERSEDED = "superseded"


@dataclass(frozen=True)
class Outcome:
    result: str
    message: str
    votes: int
    live: str
    dropped: list[str]
    accuracy: float | None = None
    previous_accuracy: float | None = None
    finished: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


class Runs:
    def __init__(self, home: Path) -> None:
        self._folder = home / "models"
        self._lock_file = self._folder / "retraining.lock"

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """The system frees the lock when its process dies, however it dies."""
        self._folder.mkdir(exist_ok=True)
        try:
            held = FileLock(self._lock_file).acquire(LOCK_WAIT_SECONDS)
        except Timeout:
            raise AlreadyRunning(f"A retraining is already running. {self.progress()}.") from None
        with held:
            self.note_progress("Reading the votes", 0)
            yield

    def note_progress(self, stage: str, done: float) -> None:
        self._write("progress.json", {"text": f"{stage}: {done:.0%} done"})

    def progress(self) -> str | None:
        """None unless a retraining is running."""
        if not self._lock_file.exists():
            return None
        try:
            with FileLock(self._lock_file, blocking=False):
                return None
        except Timeout:
            return self._read("progress.json").get("text", "Starting")

    def record(self, outcome: Outcome, inputs: str) -> None:
        self._write("last-run.json", {"outcome": asdict(outcome), "inputs": inputs})

    def last(self) -> Outcome | None:
        run = self._read("last-run.json")
        return Outcome(**run["outcome"]) if run else None

    def last_inputs(self) -> str | None:
        """A digest of the votes and the base model that the last run had."""
        return self._read("last-run.json").get("inputs")

    def _read(self, name: str) -> dict[str, Any]:
        try:
            return json.loads((self._folder / name).read_text())
        except (FileNotFoundError, ValueError):  # a power cut can leave it empty
            return {}

    def _write(self, name: str, content: dict[str, Any]) -> None:
        partial = self._folder / f"{name}.partial"
        partial.write_text(json.dumps(content))
        partial.replace(self._folder / name)
