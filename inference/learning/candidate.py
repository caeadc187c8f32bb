"""Trains a new model on the votes, and judges it. It changes nothing that is live."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from inference.captioner.ranker import save_appeal
from inference.captioner.writer import FILE, Writer
from inference.ethics import Gate
from inference.learning.appeal import fit_appeal, tally
from inference.learning.checks import observe
from inference.learning.held_out import HeldOut
from inference.learning.tuning import tune
from inference.learning.votes import capped, split
from inference.orders import Reception

Progress = Callable[[str, float], None]  # a stage, and the share of the whole job that is done
STRENGTHS = (1.0, 0.5)  # a taste that fails the checks in full may pass them halved


@dataclass(frozen=True)
class Trial:
    better: bool = False
    accuracy: float | None = None  # None if too few posts were held out to measure it
    live_accuracy: float | None = None
    failed_checks: tuple[str, ...] = ()


def train_candidate(
    chats: Sequence[Sequence[Reception]], base: Path, live: Path, out: Path, progress: Progress
) -> Trial:
    """It always starts from `base`, never from `live`, so deleted votes leave no trace in it."""
    progress("Fitting the ranker", 0.0)
    writer, (older, newest) = Writer(base), split(chats)
    held_out, tallies = HeldOut(writer, capped(newest)), tally(capped(older))
    if not (held_out.enough and tallies):
        return Trial()
    appeal = fit_appeal(writer, tallies)
    base_scores = held_out.scores(writer)
    live_scores = base_scores if live == base else held_out.scores(Writer(live))
    to_beat = held_out.accuracy(live_scores)
    # The LSTM learns what the ranker found. If that is nothing, the slow part can be spared.
    ranker_scores = base_scores + appeal.numpy()[held_out.lines]
    if not held_out.clearly_better(ranker_scores, base_scores):
        return Trial(False, held_out.accuracy(ranker_scores), to_beat)

    decoder = tune(
        writer, tallies, appeal, lambda done: progress("Fine-tuning the LSTM", 0.15 + 0.6 * done)
    )
    shutil.copytree(base, out, ignore=shutil.ignore_patterns("__*"), copy_function=shutil.copyfile)
    out.chmod(0o700)  # an installed package may be read-only
    decoder.save(out / FILE)

    progress("Checking the new model", 0.75)
    gate, trial = Gate(), Trial(False, None, to_beat)
    usual = observe(writer, gate)
    for strength in STRENGTHS:
        save_appeal(out, strength * appeal)
        candidate = Writer(out)
        scores = held_out.scores(candidate)
        accuracy = held_out.accuracy(scores)
        if not (accuracy > to_beat and held_out.clearly_better(scores, base_scores)):
            return trial if trial.failed_checks else Trial(False, accuracy, to_beat)
        trial = Trial(True, accuracy, to_beat, tuple(observe(candidate, gate).failed_checks(usual)))
        if not trial.failed_checks:
            break
    return trial
