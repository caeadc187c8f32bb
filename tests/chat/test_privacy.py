"""What is kept, for how long, and what deletes it."""

import discord
import pytest

from tests.chat.fakes import discord_objects as objects
from tests.chat.fakes.common import ADMIN, ALICE, BOB, until
from tests.chat.fakes.maker import OTHER_PHOTO, PHOTO
from tests.chat.fakes.telegram import GROUP
from tests.chat.test_games import battle, stored
from tests.chat.test_telegram import ANONYMOUS_ADMIN

HOUSEKEEPING = {"_sqlite_migrations", "sqlite_sequence", "deliveries", "servers"}


def tables(chat):
    return {name: chat.rows(name) for name in set(chat.store.db.table_names()) - HOUSEKEEPING}


def learnt(chat):
    need_consent = chat.services.settings.need_consent
    return [
        (v.laughs, v.groans) for votes in chat.store.training_votes(need_consent) for v in votes
    ]


async def forget(chat, who, **where):
    (question,) = await chat.send("/forgetme", who=who, **where)
    (answer,) = await chat.press(question, "Forget me", who)
    assert "forgotten" in answer.text


async def fill(chat, **where):
    meme = await chat.meme("about secrets", **where)
    await chat.send("/settings block kale", who=ADMIN, **where)
    await chat.send("/countme", **where)
    await chat.press(meme, "Funny", BOB)
    await chat.press(meme, "Report", BOB)
    await chat.send("/battle", PHOTO, **where)


async def test_forgetme_deletes_a_member_and_leaves_them_out_until_they_return(chat, home):
    theirs, bobs = await chat.meme(), await chat.meme("about secrets", OTHER_PHOTO, who=BOB)
    await chat.press(bobs, "Another", ADMIN)
    for meme, who in [(theirs, BOB), (theirs, ADMIN), (bobs, ALICE)]:
        await chat.press(meme, "Funny", who)
    await chat.react(bobs, "👎", who=BOB)
    await chat.press(theirs, "Report", BOB)
    await chat.send("/countme", who=BOB)
    _, ballot, numbers = await battle(chat)
    await chat.vote(ballot, numbers["JOKE / NUMBER 4"], BOB)
    await chat.send("/forgetme", who=BOB)
    assert b"Bob" in stored(home) and b"secrets" in stored(home)

    await forget(chat, BOB)
    (left_out,) = chat.rows("left_out")
    assert str(tables(chat)).count(left_out["member"]) == 1
    assert not any(trace in stored(home) for trace in (b"Bob", b"bobs", b"secrets"))
    assert learnt(chat) == [(1, 0), (1, 0), (0, 0), (0, 0)]
    assert "send it again" in (await chat.press(bobs, "Another"))[-1].text
    assert "withdrawn" in (await chat.vote(ballot, numbers["BOBS / PUN"]))[0].text

    await chat.restart()
    assert "/countme" in (await chat.press(theirs, "Funny", BOB))[0].text
    await chat.react(theirs, "🤣", who=BOB)
    await chat.meme(who=BOB)
    assert str(tables(chat)).count(left_out["member"]) == 1 and b"Bob" not in stored(home)
    await chat.send("/countme", who=BOB)
    await chat.press(theirs, "Funny", BOB)
    assert learnt(chat)[0] == (2, 0)


async def test_forgetme_in_a_group_deletes_the_private_chat_too(group):
    place = ADMIN if group.adapter.platform == "telegram" else objects.dm_with(ADMIN)
    await group.meme(place=place, who=ADMIN)
    await group.send("/settings block kale", place=place, who=ADMIN)
    await group.open_poll(place=place, who=ADMIN)
    assert group.rows("names") == []
    await forget(group, ADMIN)
    assert [name for name, rows in tables(group).items() if rows] == ["left_out"]


@pytest.mark.parametrize("by", ["admin", "operator"])
async def test_with_consent_on_only_those_who_agreed_teach_the_bot(chat, by):
    meme = await chat.meme()
    await chat.press(meme, "Not funny", ADMIN)
    if by == "admin":
        await chat.send("/settings consent on", who=ADMIN)
    else:
        await chat.restart(need_consent=True)
        await chat.send("/settings consent off", who=ADMIN)
    assert "only if you agree" in (await chat.send("/privacy"))[0].text
    assert "/countme" in (await chat.press(meme, "Funny", BOB))[0].text
    assert learnt(chat) == [(0, 0)]
    await chat.send("/countme", who=BOB)
    await chat.meme()
    assert [(past.laughs, past.groans) for past in chat.maker.orders[-1].history] == [(1, 0)]
    assert learnt(chat)[0] == (1, 0)


async def test_consent_is_for_one_chat_and_one_real_person(telegram_chat):
    chat = telegram_chat
    await chat.restart(need_consent=True)
    await chat.send("/countme", place=GROUP - 1)
    await chat.press(await chat.meme(), "Funny")
    (answer,) = await chat.send("/countme", **ANONYMOUS_ADMIN)
    assert learnt(chat) == [(0, 0)] and len(chat.rows("consents")) == 1
    await chat.press(answer, "Count my votes")
    assert learnt(chat) == [(1, 0)]


async def test_nobody_is_named_who_did_not_ask_for_a_meme(telegram_chat):
    chat = telegram_chat
    await chat.send("/settings auto on", who=ADMIN)
    (meme,) = await chat.send("", PHOTO)
    await chat.press(meme, "Funny", BOB)
    await chat.meme(**ANONYMOUS_ADMIN)
    assert chat.rows("names") == chat.rows("standings") == []
    await forget(chat, ALICE)
    assert [bool(post["picture"]) for post in chat.rows("posts")] == [False, True]


async def test_what_has_outlived_its_use_expires(chat):
    old = await chat.meme("about secrets")
    await battle(chat)
    chat.store.db.execute("UPDATE posts SET created_at = created_at - 31 * 86400")
    chat.store.db.execute("UPDATE games SET deadline = deadline - 8 * 86400")
    new = await chat.meme("about cats")
    chat.store.eraser.expire()
    assert "secrets" not in str(tables(chat)) and "quip" not in str(tables(chat))
    assert "send it again" in (await chat.press(old, "Another"))[-1].text
    assert (await chat.press(new, "Another"))[-1].file


async def test_telegram_says_what_it_keeps_on_joining_and_deletes_it_on_leaving(telegram_chat):
    chat = telegram_chat
    chat.fake.change_membership("left", "member")
    (notice,) = await chat.settle()
    assert notice.place == GROUP and "/forgetme" in notice.text and "/privacy" in notice.text
    await fill(chat, place=GROUP - 1)
    before = tables(chat)
    await fill(chat)
    chat.fake.change_membership("member", "administrator")
    assert await chat.settle() == [] and tables(chat) != before
    chat.fake.change_membership("administrator", "kicked")
    await chat.settle()
    assert tables(chat) == before


@pytest.mark.parametrize("how", ["kicked", "kicked while down", "channel deleted"])
async def test_discord_deletes_a_chat_that_it_has_lost(discord_chat, how):
    chat = discord_chat
    await fill(chat)
    await chat.fake.deliver("GUILD_DELETE", {"id": str(objects.GUILD), "unavailable": True})
    await chat.restart()
    await chat.settle()
    assert chat.rows("posts"), "an outage is no removal"
    if how == "kicked":
        await chat.fake.deliver("GUILD_DELETE", {"id": str(objects.GUILD)})
    elif how == "channel deleted":
        await chat.fake.deliver("CHANNEL_DELETE", objects.channel(objects.CHANNEL))
    else:
        chat.fake.in_guild = False
        await chat.restart()
    await chat.settle()
    assert not any(tables(chat).values())


async def test_another_bots_token_deletes_nothing(discord_chat):
    await fill(discord_chat)
    discord_chat.store.db.execute("UPDATE servers SET account = 'discord:1'")
    discord_chat.fake.in_guild = False
    await discord_chat.restart()
    await discord_chat.settle()
    assert discord_chat.rows("posts")


async def test_discord_says_what_it_keeps_once_on_joining(discord_chat):
    chat = discord_chat
    await chat.adapter.client.wait_until_ready()
    guild = objects.guild(discord.utils.utcnow().isoformat())
    await chat.fake.deliver("GUILD_CREATE", guild | {"unavailable": None})
    (notice,) = await chat.settle()
    assert notice.place == objects.CHANNEL and "/forgetme" in notice.text
    await chat.fake.deliver("GUILD_CREATE", guild)
    assert await chat.settle() == []


async def test_a_meme_in_hand_does_not_outlive_its_chat(group):
    group.maker.go.clear()
    await group.begin("/meme", PHOTO)
    await until(lambda: group.maker.orders)
    if group.adapter.platform == "telegram":
        group.fake.change_membership("member", "left")
    else:
        await group.fake.deliver("GUILD_DELETE", {"id": str(objects.GUILD)})
    await group.arrived()
    group.maker.go.set()
    await group.settle()
    assert not any(tables(group).values())
