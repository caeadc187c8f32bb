"""Reactions as votes, `/top`, `/stats`, the meme of the week and operators' rights."""

import asyncio
import io
import re
from pathlib import Path

import pytest
from PIL import Image

from bot.days import DAY, last_full_week
from bot.emoji import GROANS, LAUGHS
from bot.features import COMMANDS, Feature
from tests.chat.fakes.common import ADMIN, ALICE, BOB, until
from tests.chat.fakes.discord_objects import ME, THREAD, dm_with
from tests.chat.fakes.telegram import GROUP, user
from tests.chat.test_telegram import ANONYMOUS_ADMIN


def counts(chat):
    return [(post["laughs"], post["groans"]) for post in chat.rows("posts")]


def backdate(chat, meme, day):
    chat.store.db.execute("UPDATE posts SET created_at = ? WHERE message = ?", [day * DAY, meme.id])


async def test_reactions_reach_the_next_order_and_silence_is_no_groan(chat):
    liked, disliked, _ = [await chat.meme() for _ in range(3)]
    await chat.react(await chat.meme("my own | words"), "🤣")
    for meme, emoji, who in [(liked, "❤️", ALICE), (liked, "👍🏽", BOB), (liked, "🤔", ADMIN)]:
        await chat.react(meme, emoji, who=who)
    await chat.react(disliked, "🤦‍♀️")
    await chat.meme()
    assert [
        (past.caption.bottom, past.laughs, past.groans) for past in chat.maker.orders[-1].history
    ] == [
        ("number 1", 2, 0),
        ("number 2", 0, 1),
        ("number 3", 0, 0),
    ]


async def test_admins_give_emoji_a_meaning_also_for_the_past(chat):
    meme = await chat.meme()
    await chat.react(meme, "🦆")
    await chat.react(meme, "🔥", who=BOB)
    for change, expected in [
        ("laugh 🦆🧀", (2, 0)),
        ("groan 🦆, 🇫🇷", (1, 1)),
        ("ignore 🔥 🦆", (0, 0)),
    ]:
        (panel,) = await chat.send(f"/settings {change}", who=ADMIN)
        assert counts(chat) == [expected]
    assert "laugh 🧀, groan 🇫🇷, ignore 🔥" in panel.text
    assert "emoji themselves" in (await chat.send("/settings laugh duck", who=ADMIN))[0].text


async def test_custom_emoji_on_discord(discord_chat):
    await discord_chat.send("/settings laugh <:kek:77>", who=ADMIN)
    await discord_chat.react(await discord_chat.meme(), {"id": "77", "name": None})
    assert counts(discord_chat) == [(1, 0)]


async def test_custom_emoji_on_telegram_leave_their_stand_in_alone(telegram_chat):
    chat = telegram_chat
    meme, message = await chat.meme(), chat.fake.message("/settings groan 🔥", who=ADMIN)
    custom = {"type": "custom_emoji", "custom_emoji_id": "55"}
    message["entities"].append(custom | {"offset": 16, "length": 2})
    chat.fake.deliver(message=message)
    await chat.settle()
    chat.fake.react(GROUP, meme.id, [custom], user=user(BOB))
    await chat.react(meme, "🔥")
    assert counts(chat) == [(1, 1)]


def test_the_documented_emoji_are_the_real_ones():
    page = (Path(__file__).parents[2] / "docs/votes.md").read_text()
    assert f"| {LAUGHS} |" in page and f"| {GROANS} |" in page


@pytest.mark.parametrize("place", [THREAD, dm_with(ALICE)])
async def test_discord_reactions_are_read_back_after_downtime(discord_chat, place):
    chat = discord_chat
    meme, deleted = await chat.meme(place=place), await chat.meme(place=place)
    await chat.react(meme, "👎")
    await chat.react(deleted, "🔥")
    del chat.fake.messages[deleted.id]
    crowd = {("🤣", False, who) for who in range(BOB, BOB + 130)}
    chat.fake.reactions[meme.id] = crowd | {("💩", True, 5), ("kek:7", False, 6), ("👎", False, ME)}
    await chat.restart()
    await chat.settle()
    assert counts(chat) == [(130, 1), (1, 0)]
    assert {"custom:7", "💩"} < {row["emoji"] for row in chat.rows("reactions")}


async def test_a_reaction_during_the_read_back_is_not_lost(discord_chat, monkeypatch):
    chat, reading, go_on = discord_chat, asyncio.Event(), asyncio.Event()
    meme, read = await chat.meme(), type(chat.adapter).read_reactions

    async def slowly(*args):
        present = await read(*args)
        reading.set()
        await go_on.wait()
        return present

    monkeypatch.setattr(type(chat.adapter), "read_reactions", slowly)
    await chat.restart()
    await reading.wait()
    chat.fake.reactions[meme.id].add(("🔥", False, ALICE))
    reacting = asyncio.create_task(chat.react(meme, "🔥"))
    await until(lambda: chat.rows("reactions"))
    go_on.set()
    await reacting
    assert counts(chat) == [(1, 0)]


async def test_top_lists_memes_and_people_for_the_week_and_for_all_time(chat):
    assert "None has got a laugh" in (await chat.send("/top"))[0].text
    old, typed = await chat.meme(who=ADMIN), await chat.meme("my | words", who=BOB)
    own, removed = await chat.meme(who=BOB), await chat.meme(who=BOB)
    for meme, voters in [(old, 4), (typed, 3), (own, 1), (removed, 5)]:
        for who in range(ALICE, ALICE + voters):
            await chat.react(meme, "🤣", who=who)
    await chat.press(removed, "Remove", ADMIN)
    backdate(chat, old, chat.rows("posts")[0]["day"] - 7)

    (top,) = await chat.send("/top")
    assert re.findall("^[🥇🥈🥉] (.*)", top.text, re.M) == [
        "Bob's own caption (+3)",
        "“Joke / number 2” (+1)",
        "Bob: 3 laughs",  # his own laugh earns him nothing
    ]
    await chat.press(top, "All time")
    assert "🥇 “Joke / number 1” (+4)" in top.text and "🥇 Ada: 3 laughs" in top.text
    assert (await chat.send("/top all"))[0].text == top.text
    assert "Here it is" in (await chat.press(top, "Show 1"))[-1].text


async def test_top_and_stats_are_for_the_whole_group(group):
    await group.meme()
    assert not any(
        seen.private for seen in [*await group.send("/top"), *await group.send("/stats")]
    )


async def test_stats_has_the_figures_and_a_chart(chat):
    assert "no memes here" in (await chat.send("/stats"))[0].text
    meme = await chat.meme()
    for who, emoji in [(ALICE, "🤣"), (BOB, "🤣"), (ADMIN, "👎")]:
        await chat.react(meme, emoji, who=who)
    await chat.meme("my | words")
    (stats,) = await chat.send("/stats")
    assert "2 memes, 2 laughs, 1 groan." in stats.text
    assert "My captions: 67% of 3\nYour captions: no votes" in stats.text
    assert Image.open(io.BytesIO(stats.file)).size == (1200, 860)


async def test_the_meme_of_the_week_comes_once_and_only_if_wanted(chat):
    async def monday_comes():
        chat.store.db.execute("UPDATE chats SET weekly_at = weekly_at - 7 * 86400")
        return await look()

    async def look():
        answers = [*await chat.time_passes(0), *await chat.send("/help")]
        return [seen for seen in answers if "meme of the week" in seen.text]

    week = last_full_week()
    for day, voters in [(week[0] - 1, 3), (week[0], 2), (week[-1], 1), (week[-1] + 1, 3)]:
        meme = await chat.meme()
        backdate(chat, meme, day)
        for who in range(ALICE, ALICE + voters):
            await chat.react(meme, "🤣", who=who)
    (panel,) = await chat.send("/settings", who=ADMIN)
    assert await monday_comes() == []
    await chat.press(panel, "week on", ADMIN)
    assert await look() == []
    await chat.restart()
    (best,) = await monday_comes()
    assert "“Joke / number 2” (+2)" in best.text and await look() == []


@pytest.fixture
def operators_command(monkeypatch):
    monkeypatch.setitem(COMMANDS, "secret", Feature(lambda turn: turn.say("Yes"), operator=True))


async def test_an_operator_is_named_in_the_settings_and_no_admin_is_one(group, operators_command):
    other = {"telegram": "discord", "discord": "telegram"}[group.adapter.platform]
    await group.restart(operators=f"{group.adapter.platform}:{BOB}, {other}:{ADMIN}")
    assert (await group.send("/secret", who=BOB))[0].text == "Yes"
    assert "Only whoever runs me" in (await group.send("/secret", who=ADMIN))[0].text


async def test_a_shared_stand_in_is_never_an_operator(telegram_chat, operators_command):
    await telegram_chat.restart(operators=f"telegram:{ANONYMOUS_ADMIN['who']}")
    assert "Only" in (await telegram_chat.send("/secret", **ANONYMOUS_ADMIN))[0].text
    assert f"telegram:{ALICE}" in (await telegram_chat.send("/secret", place=ALICE))[0].text


async def test_at_the_web_chat_sits_the_operator(web_chat, operators_command):
    assert (await web_chat.send("/secret"))[0].text == "Yes"
