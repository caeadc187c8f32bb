"""The real retraining process, beside a running bot."""

import asyncio
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.learning import service
from bot.learning.runs import Runs
from bot.learning.service import Learning
from bot.learning.versions import Versions
from bot.settings import Settings
from bot.worker import Worker
from inference.errors import MemebotError, Unavailable
from inference.hub import current_weights, promote, shipped_weights
from inference.orders import Order
from tests.chat.chats import TelegramChat, WebChat
from tests.chat.conftest import running
from tests.chat.fakes.common import ALICE, until
from tests.chat.fakes.maker import ScriptedMaker
from tests.chat.fakes.telegram import FakeTelegram


class SwappingMaker(ScriptedMaker):
    weights = None

    def use(self, weights):
        self.weights = weights


@pytest.fixture
def swapping():
    return SwappingMaker()


@pytest.fixture
async def learning(own, swapping):
    learning = Learning(Settings(), Worker(swapping, 4))
    yield learning
    await learning.close()


@pytest.fixture
def borrowed_maker(maker):
    yield maker
    maker.use(shipped_weights())


async def test_retrain_models_and_rollback_in_a_chat(borrowed_maker, own, votes, writer, photos):
    maker = borrowed_maker
    encoder = maker.models.eyes.cnn
    maker.use(own)
    async with running(WebChat(maker)) as chat:
        *progress, done = await chat.send("/retrain")
        assert any("Fine-tuning the LSTM" in seen.text for seen in progress)
        new = maker.captions(Order(photos["cat"]), 1)[0].model_version
        assert f"Model {new} is now live" in done.text
        assert new != writer.version
        assert f"Live: {new}: retrained" in (await chat.send("/models"))[0].text
        assert writer.version in (await chat.send("/rollback"))[0].text
        assert maker.captions(Order(photos["cat"]), 1)[0].model_version == writer.version
    assert maker.models.eyes.cnn is encoder


async def test_the_commands_are_for_operators_only(own, swapping, home):
    async with FakeTelegram() as fake, running(TelegramChat(swapping, fake)) as chat:
        for command in ("/retrain", "/models", "/rollback"):
            assert "Only whoever runs me" in (await chat.send(command))[0].text
        assert current_weights(home) == own
        await chat.restart(operators=f"telegram:{ALICE}")
        assert "Too few votes" in (await chat.send("/retrain"))[0].text


def test_damaged_weights_leave_the_loaded_model_in_use(borrowed_maker, own, photos):
    order = Order(photos["cat"], seed=0)
    before = borrowed_maker.captions(order, 1)
    (own / "describer.safetensors").write_bytes(b"")
    with pytest.raises(Unavailable):
        borrowed_maker.use(own)
    assert borrowed_maker.captions(order, 1) == before


async def test_a_killed_retraining_frees_the_lock(learning, votes, home, own):
    async def kill(stage):
        assert Runs(home).progress()
        with pytest.raises(MemebotError, match="already running"):
            await learning.retrain()
        (process,) = learning._processes
        process.kill()

    with pytest.raises(MemebotError, match="crashed"):
        await learning.retrain(kill)
    assert current_weights(home) == own and Runs(home).progress() is None


async def test_stopping_the_bot_ends_its_retraining(learning, votes, home):
    retraining = asyncio.create_task(learning.retrain())
    await until(Runs(home).progress)
    await learning.close()
    with pytest.raises(MemebotError, match="shutting down"):
        await retraining
    assert Runs(home).progress() is None


async def test_a_run_missed_while_down_is_made_up(learning, home):
    runs, outcome = Runs(home), await learning.retrain()
    for hours, due in [(23, False), (25, True)]:
        then = (datetime.now(UTC) - timedelta(hours=hours)).isoformat()
        runs.record(replace(outcome, finished=then), "")
        await learning.retrain_if_due()
        assert (runs.last().finished != then) == due


async def test_the_schedule_retrains_and_follows_the_shell(
    learning, swapping, own, home, monkeypatch
):
    monkeypatch.setattr(service, "FOLLOW_SECONDS", 0.05)
    monkeypatch.setattr(service, "DUE_CHECK_SECONDS", 0.05)
    scheduler = AsyncIOScheduler(timezone=UTC)
    learning.schedule(scheduler)
    scheduler.start()
    await until(Runs(home).last)
    trained = shutil.copytree(own, own.with_name("20200202-000000"))
    promote(trained)
    await until(lambda: swapping.weights == trained)
    Versions(home).roll_back("shipped")
    await until(lambda: swapping.weights == shipped_weights())
    scheduler.shutdown()
