"""One retraining, from reading the votes to promoting the new model or leaving the live one."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bot.learning.runs import Outcome, Result, Runs
from bot.learning.versions import Card, Totals, Versions
from bot.settings import Settings
from bot.storage import Store
from bot.storage.receptions import OWN, Receptions
from inference.errors import Unavailable
from inference.learning.votes import counted_votes, split
from inference.orders import Reception

if TYPE_CHECKING:
    from inference.learning.candidate import Progress, Trial

Chats = Sequence[Sequence[Reception]]


@dataclass(frozen=True)
class Job:
    home: str
    min_votes: int
    need_consent: bool
    scheduled: bool = False  # it then does nothing if the votes are as they were

    @classmethod
    def of(cls, settings: Settings, scheduled: bool = False) -> "Job":
        return cls(str(settings.home), settings.retrain_min_votes, settings.need_consent, scheduled)


class _Uncapped(Receptions):
    """A cap lowers a busy voter's older weights, which must not pass for deleted votes."""

    def of_all_chats(self, need_consent: bool) -> list[list[Reception]]:
        return self._read(OWN, {"need_consent": need_consent}, lambda _: math.inf)


def retrain(job: Job, on_stage: Callable[[str], None]) -> Outcome:
    home, stages = Path(job.home), set()
    runs, versions = Runs(home), Versions(home)

    def progress(stage: str, done: float) -> None:
        runs.note_progress(stage, done)
        if stage not in stages:
            stages.add(stage)
            on_stage(f"{stage} ({done:.0%} done).")

    try:
        with closing(Store(home)) as store, runs.exclusive():
            with store.db.atomic():
                chats = store.training_votes(job.need_consent)
                uncapped = _Uncapped(store.db, store.receptions.hasher).of_all_chats(
                    job.need_consent
                )
            versions.clear_scratch()
            try:
                return _retrain(job, chats, uncapped, progress)
            finally:
                versions.clear_scratch()
    except OSError as error:
        raise Unavailable(f"Retraining stopped: {error}. The bot still has a model.") from error


def _retrain(job: Job, chats: Chats, uncapped: Chats, progress: "Progress") -> Outcome:
    runs, versions = Runs(Path(job.home)), Versions(Path(job.home))
    dropped = versions.drop_outdated(_totals(uncapped))
    live, votes = versions.live(), counted_votes(chats)
    base = versions.base_of(live)
    inputs = hashlib.sha256(repr((base.id, job.min_votes, chats)).encode()).hexdigest()

    def finish(result: Result, message: str, trial: "Trial | None" = None) -> Outcome:
        if dropped:
            message = f"Deleted {', '.join(dropped)}: its votes or its base are gone. {message}"
        scores = (trial.accuracy, trial.live_accuracy) if trial else (None, None)
        outcome = Outcome(result, message, votes, versions.live().id, dropped, *scores)
        runs.record(outcome, inputs)
        return outcome

    if votes < job.min_votes:
        return finish(
            Result.TOO_FEW_VOTES,
            f"Too few votes to retrain: {votes:,} count so far, and it takes {job.min_votes:,}. "
            "They must come from several people in at least two chats. Meanwhile each chat's "
            "own taste is learnt from every vote.",
        )
    if job.scheduled and inputs == runs.last_inputs():
        return finish(Result.NO_NEW_VOTES, "No new votes since the last retraining.")

    from inference.learning.candidate import train_candidate

    trial = train_candidate(chats, base.weights, live.weights, versions.scratch, progress)
    if refusal := _refusal(trial):
        return finish(*refusal, trial)
    if versions.live() != live:
        message = "The live model was changed meanwhile, so the new one was discarded."
        return finish(Result.SUPERSEDED, message, trial)
    card = Card(base.name, base.id, live.name, votes, trial.accuracy, trial.live_accuracy)
    new = versions.publish(card, _totals(split(uncapped)[0]))
    return finish(Result.PROMOTED, f"Model {new.id} is now live. {_scores(trial)}", trial)


def _refusal(trial: "Trial") -> tuple[Result, str] | None:
    if trial.accuracy is None:
        why = "Too few recent memes have votes to test a new model on, so the live one stays."
        return Result.TOO_FEW_VOTES, why
    if not trial.better:
        why = f"The new model is not clearly better, so the live one stays. {_scores(trial)}"
        return Result.NOT_BETTER, why
    if trial.failed_checks:
        why = f"The new model failed on {' and '.join(trial.failed_checks)}, so the live one stays."
        return Result.FAILED_CHECKS, why
    return None


def _scores(trial: "Trial") -> str:
    return (
        f"On recent votes that it did not learn from, it picks the better of two memes "
        f"{trial.accuracy:.0%} of the time, against {trial.live_accuracy:.0%} before."
    )


def _totals(chats: Chats) -> Totals:
    totals: Totals = defaultdict(lambda: [0, 0])
    for post in (post for posts in chats for post in posts if post.laughs or post.groans):
        totals[post.caption.line][0] += post.laughs
        totals[post.caption.line][1] += post.groans
    return dict(totals)
