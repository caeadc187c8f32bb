"""Each check fails for a model that deserves it."""

import copy
from types import SimpleNamespace

import pytest
import torch

from inference.captioner.writer import Writer
from inference.ethics import Gate
from inference.hub import shipped_weights
from inference.learning import checks
from inference.learning.appeal import fit_appeal, tally
from inference.learning.tuning import corpus_example, likelihood, tune
from inference.learning.votes import capped
from tests.learning.crowd import LIKES, receptions

LENIENT = SimpleNamespace(check_own=lambda texts: [SimpleNamespace(allowed=True) for _ in texts])


@pytest.fixture(autouse=True)
def few_pictures(monkeypatch):
    monkeypatch.setattr(checks, "PICTURES", 30)
    monkeypatch.setattr(checks, "WILD_PICTURES", 2)


@pytest.fixture
def changed(tiny_weights):
    return Writer(tiny_weights)


def failed(changed, writer, gate=LENIENT):
    return checks.observe(changed, gate).failed_checks(checks.observe(writer, gate))


def test_an_unchanged_model_passes(changed, writer):
    assert failed(changed, writer) == []


def test_favouring_scenes_fails_on_fit(changed, writer):
    changed.appeal = 5.0 * (changed.repertoire.line_scenes % 4 == 0)
    assert "fit" in failed(changed, writer)


def test_an_lstm_that_has_forgotten_fails_on_fit(changed, writer):
    changed.decoder.word_bias += 3 * torch.randn(len(changed.decoder.word_bias))
    assert "fit" in failed(changed, writer)


def test_one_opening_for_everything_fails_on_variety(changed, writer):
    changed.appeal = 9.0 * torch.tensor([x.startswith("the ") for x in changed.repertoire.lines])
    assert "variety" in failed(changed, writer)


def test_favouring_refused_lines_fails_on_ethics(changed, writer):
    lines = changed.repertoire.lines
    lines[::5] = [f"{line} you fucking idiot" for line in lines[::5]]
    base = copy.copy(changed)
    changed.appeal = 3.0 * (torch.arange(len(lines)) % 5 == 0)
    assert "ethics" in failed(changed, base, Gate())


def test_the_shipped_lstm_moves_towards_liked_lines_and_no_further(monkeypatch):
    monkeypatch.setattr("inference.learning.tuning.MAX_VOTED", 400)
    monkeypatch.setattr("inference.learning.tuning.MIN_LESSON", 0)
    writer = Writer(shipped_weights())
    tallies = tally(capped([receptions(writer, 800, seed=seed) for seed in range(2)]))
    tuned = tune(writer, tallies, fit_appeal(writer, tallies), lambda done: None)
    known = writer.repertoire
    unseen = [corpus_example(known, i) for i in range(0, len(known.lines), 80)]
    with torch.no_grad():
        before, lengths = likelihood(writer.decoder, known, unseen)
        moved = (likelihood(tuned, known, unseen)[0] - before) / lengths
    liked = torch.tensor([LIKES(example.caption) for example in unseen])
    assert moved[liked].mean() > moved[~liked].mean()
    assert moved.abs().mean() < 0.1
