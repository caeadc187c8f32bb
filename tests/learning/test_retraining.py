import json
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from benchmarks.crowds import record_votes
from benchmarks.retraining import every_line
from bot.cli import main
from bot.events import Request
from bot.learning.retraining import Job, retrain
from bot.learning.runs import AlreadyRunning, Runs
from bot.learning.versions import Versions
from inference.captioner.writer import Writer
from inference.hub import current_weights, promote, shipped_weights
from inference.learning import checks
from tests.learning.crowd import CHATS, LIKES, fill, indifferent


@pytest.fixture
def job(home, own, monkeypatch):
    monkeypatch.setattr(checks, "PICTURES", 40)
    monkeypatch.setattr(checks, "WILD_PICTURES", 2)
    return Job(str(home), min_votes=200, need_consent=False)


def run(job):
    return retrain(job, lambda stage: None)


def memebot(*arguments):
    result = CliRunner().invoke(main, [*arguments, "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_retrain_list_and_roll_back_from_the_shell(job, votes, writer, home, own):
    (outcome,) = memebot("retrain")
    assert outcome["result"] == "promoted"
    assert outcome["accuracy"] > outcome["previous_accuracy"] + 0.05
    new = Writer(current_weights(home))
    assert new.version == outcome["live"] != writer.version
    assert new.repertoire.lines == writer.repertoire.lines  # the operator's own
    listed = [(row["kind"], row["live"]) for row in memebot("models")]
    assert listed == [("retrained", True), ("trained", False), ("shipped", False)]

    assert run(job).result == "not-better"
    assert memebot("rollback")[0]["id"] == writer.version
    assert run(replace(job, scheduled=True)).result == "no-new-votes"
    assert current_weights(home) == own
    memebot("rollback")
    assert current_weights(home) == shipped_weights()
    memebot("rollback", new.version)
    assert current_weights(home) == new.weights


def test_without_votes_the_message_is_plain(home):
    (outcome,) = memebot("retrain")
    assert outcome["result"] == "too-few-votes"
    assert "0 count so far, and it takes 200" in outcome["message"]
    assert current_weights(home) == shipped_weights()


def test_random_votes_promote_nothing(job, store, writer, home, own):
    fill(store, writer, indifferent)
    assert run(job).result == "not-better"
    assert current_weights(home) == own


def test_one_chat_cannot_swing_the_model(job, store, writer):
    record_votes(store, CHATS[0], every_line(writer), LIKES, 3000, seed=1)
    assert run(job).result == "too-few-votes"
    fill(store, writer, indifferent, votes=400)
    assert run(job).result == "not-better"


def test_a_failed_check_keeps_the_live_model(job, votes, home, own, monkeypatch):
    monkeypatch.setattr(checks, "VARIETY_LOSS", -1)
    outcome = run(job)
    assert outcome.result == "failed-checks" and "variety" in outcome.message
    assert [path for path in own.parent.iterdir() if path.is_dir()] == [current_weights(home)]


@pytest.mark.parametrize("loss", ["member", "consent"])
def test_what_was_learnt_from_deleted_votes_is_dropped(job, votes, store, writer, home, own, loss):
    learnt = run(job).live
    fill(store, writer, votes=400)  # more votes lower the cap on each busy voter's
    assert run(replace(job, min_votes=10**6)).live == learnt

    if loss == "member":
        store.eraser.forget_member(Request("1", CHATS[0], f"{CHATS[0].id}-0"))
    outcome = run(replace(job, min_votes=10**6, need_consent=loss == "consent"))
    assert outcome.dropped == [learnt]
    assert current_weights(home) == own
    assert Versions(home).find(learnt) is None


def test_training_from_a_shell_meanwhile_is_not_overwritten(job, votes, home, own):
    newer = shutil.copytree(own, own.with_name("20200202-000000"))
    assert retrain(job, lambda stage: promote(newer)).result == "superseded"
    assert current_weights(home) == newer


def test_only_one_runs_at_a_time(job, home):
    with Runs(home).exclusive(), pytest.raises(AlreadyRunning, match="Reading the votes"):
        run(job)
    assert Runs(home).progress() is None
    assert run(job).result == "too-few-votes"
