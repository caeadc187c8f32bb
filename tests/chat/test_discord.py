import pytest

from inference.orders import Caption, Style
from tests.chat.fakes import discord_objects as objects
from tests.chat.fakes.common import ADMIN, ALICE, BOB, until
from tests.chat.fakes.discord_objects import CHANNEL, GUILD, ME, THREAD, dm_with
from tests.chat.fakes.maker import CLIP, OTHER_PHOTO, PHOTO, RUDE

MENTION = f"<@{ME}>"


@pytest.fixture
def chat(discord_chat):
    return discord_chat


@pytest.fixture
def photo(chat):
    return {"attachments": [chat.fake.attachment(PHOTO)]}


async def test_every_way_in_works_without_the_privileged_intent(chat, photo):
    assert not chat.fake.intents.message_content
    (mentioned,) = await chat.post(f"{MENTION} when Bob | cooks", **photo)
    assert mentioned.reply_to == chat.sent["id"]
    (direct,) = await chat.post(place=dm_with(ALICE), **photo)
    await chat.fake.menu("Make a meme", chat.fake.message("their words", who=BOB, **photo))
    await chat.fake.slash("meme", picture=photo["attachments"][0], style="bar")
    assert all(meme.file for meme in [mentioned, direct, *await chat.settle()])
    orders = chat.maker.orders
    assert [order.caption for order in orders] == [Caption("when Bob", "cooks"), *[None] * 3]
    assert Style.BAR in (orders[2].style, orders[3].style)


async def test_the_bot_speaks_only_when_addressed(chat, photo):
    meme = await chat.meme()
    assert await chat.post("/meme", **photo) == []
    assert await chat.post("lol", reply_to=meme.raw, mentions=[objects.user(ME)], **photo) == []
    assert await chat.post(MENTION, who=ME, **photo) == []


async def test_a_reply_to_a_hidden_photo_points_to_the_menu(chat, photo):
    (answer,) = await chat.post(MENTION, reply_to=chat.fake.message(who=BOB, **photo))
    assert "Apps → Make a meme" in answer.text


async def test_albums_stickers_and_forwards(chat, photo):
    album = [chat.fake.attachment(PHOTO), chat.fake.attachment(OTHER_PHOTO, "a.bin")]
    assert len(await chat.post(MENTION, attachments=album)) == 2
    chat.fake.files["5.png"] = CLIP
    await chat.post(MENTION, sticker_items=[{"id": "5", "name": "wave", "format_type": 2}])
    forward = {"type": 1, "channel_id": "1", "message_id": "2"}
    snapshots = [{"message": chat.fake.message("their words", **photo)}]
    await chat.post(place=dm_with(ALICE), message_reference=forward, message_snapshots=snapshots)
    assert [order.picture for order in chat.maker.orders] == [PHOTO, OTHER_PHOTO, CLIP, PHOTO]
    assert chat.maker.orders[-1].caption is None


async def test_a_links_preview_is_not_fetched(chat):
    chat.fake.files["cat"] = PHOTO
    url = f"{chat.fake.url}/stickers/cat"
    embed = {"type": "gifv", "url": url, "video": {"url": url, "proxy_url": url}}
    (answer,) = await chat.post(f"{MENTION} {url}", embeds=[embed])
    assert "I don't open links" in answer.text and chat.fake.downloads == []


async def test_a_thread_follows_its_channels_rules_and_keeps_its_memes(chat):
    await chat.send("/settings block kale", who=ADMIN)
    meme = await chat.meme(place=THREAD)
    assert meme.place == THREAD and chat.maker.orders[0].rules.blocked_words == {"kale"}
    assert not (await chat.send("/why"))[0].file
    await chat.react(meme, "🔥")
    assert len(chat.rows("reactions")) == 1
    await chat.press(meme, "Report")
    (card,) = await chat.send("/reports", who=ADMIN)
    assert card.private and card.text.endswith(f"/channels/{GUILD}/{THREAD}/{meme.id}")
    await chat.press(card, "Remove it", who=ADMIN)
    assert meme.deleted


async def test_a_queued_command_is_acknowledged_before_its_turn(chat):
    chat.maker.go.clear()
    for _ in range(3):
        await chat.begin("/meme", PHOTO)
    await until(lambda: len(chat.seen) == 3 and chat.maker.orders)
    assert len(chat.maker.orders) == 1


async def test_a_picture_that_comes_while_stopping_is_turned_away_politely(chat):
    chat.maker.go.clear()
    await chat.begin("/meme", PHOTO)
    await until(lambda: chat.maker.orders)
    chat.stopping.set()
    await chat.arrived()
    await chat.begin("/meme", PHOTO)
    await until(lambda: any("restarting" in seen.text for seen in chat.seen))


async def test_an_expired_link_is_renewed_from_its_message(chat, photo):
    (mentioned,) = await chat.post(MENTION, **photo)
    slashed = await chat.meme()
    chat.fake.signature += 1
    await chat.restart()
    assert (await chat.press(mentioned, "Another"))[0].file
    assert "send it again" in (await chat.press(slashed, "Another"))[0].text
    del chat.fake.messages[chat.sent["id"]]
    assert "send it again" in (await chat.press(mentioned, "Another"))[0].text


async def test_a_refusal_is_private(chat, photo):
    (slashed,) = await chat.send(f"/meme {RUDE}", PHOTO)
    (mentioned,) = await chat.post(f"{MENTION} {RUDE}", **photo)
    assert slashed.private and mentioned.place == dm_with(ALICE)
    chat.fake.closed_dms.add(ALICE)
    assert (await chat.post(f"{MENTION} {RUDE}", **photo))[0].place == CHANNEL


async def test_a_caption_shows_names_and_not_ids(chat, photo):
    typed = f"<@{BOB}> in <#{CHANNEL}> <a:wave:12>"
    await chat.meme(typed)
    await chat.post(f"{MENTION} {typed}", **photo)
    assert [order.caption for order in chat.maker.orders] == [Caption("Bob in memes :wave:")] * 2


async def test_text_never_becomes_markup(chat):
    chat.maker.description = "A *cat* named ||Tom||"
    assert (await chat.send("/describe", PHOTO))[0].text == r"A \*cat\* named \|\|Tom\|\|"


async def test_a_missing_permission_is_named(chat, photo):
    chat.fake.may_attach = False
    assert "Attach Files" in (await chat.post(MENTION, **photo))[0].text


async def test_super_custom_and_cleared_reactions(chat):
    def stored():
        return sorted((row["emoji"], row["burst"]) for row in chat.rows("reactions"))

    meme = await chat.meme()
    await chat.react(meme, "👍🏽")
    await chat.react(meme, "👍🏽", burst=True)
    await chat.react(meme, {"id": "77", "name": "kek"})
    await chat.react(meme, "🔥")
    assert stored() == [("custom:77", 0), ("👍🏽", 0), ("👍🏽", 1), ("🔥", 0)]
    await chat.react(meme, {"id": "77", "name": None}, added=False)
    await chat.react(meme, "👍🏽", added=False)
    await chat.fake.react("REMOVE_EMOJI", CHANNEL, meme.id, emoji={"id": None, "name": "🔥"})
    await chat.settle()
    assert stored() == [("👍🏽", 1)]
    await chat.fake.react("REMOVE_ALL", CHANNEL, meme.id)
    await chat.settle()
    assert stored() == []


async def test_automatic_memes_need_the_intent_and_say_so(chat, photo):
    (panel,) = await chat.send("/settings auto on", who=ADMIN)
    assert "Message Content Intent" in panel.text
    assert await chat.post(**photo) == []
    chat.fake.content_intent_enabled = True
    await chat.restart(discord_message_content=True)
    assert "Intent" not in (await chat.send("/settings", who=ADMIN))[0].text
    (meme,) = await chat.post("look at my cat", **photo)
    assert meme.file and chat.maker.orders[0].caption is None
    assert await chat.post(attachments=[chat.fake.attachment(PHOTO, "SPOILER_a.png")]) == []


async def test_an_intent_that_the_portal_denies_costs_only_automatic_memes(chat, expects_errors):
    await chat.restart(discord_message_content=True)
    assert "MEMEBOT_DISCORD_MESSAGE_CONTENT" in expects_errors.text
    await chat.meme()
    assert "Message Content Intent" in (await chat.send("/settings auto on", who=ADMIN))[0].text
