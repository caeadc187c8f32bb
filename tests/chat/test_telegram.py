import pytest
from telegram.error import TimedOut

from inference.orders import Caption, Level
from tests.chat.fakes.common import ADMIN, ALICE, BOB, Seen, until
from tests.chat.fakes.maker import CLIP, OTHER_PHOTO, PHOTO, RUDE
from tests.chat.fakes.telegram import GROUP, ApiError, user
from tests.chat.fakes.telegram import chat as chat_object

SIZE = {"width": 64, "height": 48}
ANONYMOUS_ADMIN = {"who": 1087968824, "sender_chat": chat_object(GROUP)}


@pytest.fixture
def chat(telegram_chat):
    return telegram_chat


def earlier(message):
    return Seen(message["message_id"], raw=message)


async def test_a_bare_photo_in_private_gets_a_meme_as_a_reply(chat):
    (meme,) = await chat.send("", PHOTO, place=ALICE)
    assert meme.file and (meme.place, meme.reply_to) == (ALICE, chat.sent["message_id"])
    await chat.meme("about mondays", picture=None, place=ALICE)
    assert chat.maker.orders[-1].picture == PHOTO
    assert "I need a picture" in (await chat.send("hello", place=ALICE))[0].text
    assert str(ALICE) not in str(chat.rows("posts"))


async def test_in_a_group_the_bot_speaks_only_when_addressed(chat):
    meme = await chat.meme()
    for text, picture in [("", PHOTO), ("hi", None), ("/meme@OtherBot", PHOTO), ("/dance", None)]:
        assert await chat.send(text, picture) == []
    assert await chat.send("lol", reply_to=meme) == []
    chat.fake.deliver(edited_message=chat.fake.message("/meme", photo=chat.fake.photo(PHOTO)))
    assert await chat.settle() == []
    assert len(chat.fake.downloads) == 1
    for text in ("/meme@testmemebot 🎉 hi", "🎉 hi @TestMemeBot"):
        assert (await chat.send(text, PHOTO))[0].file
        assert chat.maker.orders[-1].caption == Caption("🎉 hi")


async def test_every_kind_of_picture_is_taken(chat):
    def sticker(data, **fields):
        kinds = {"type": "regular", "is_animated": False, "is_video": False}
        return chat.fake.file(data, **SIZE | kinds | fields)

    file = chat.fake.file
    for fields in [
        {"document": file(PHOTO, file_name="notes.txt", mime_type="text/plain")},
        {"sticker": sticker(PHOTO)},
        {"sticker": sticker(PHOTO, is_video=True)},
        {"sticker": sticker(b"lottie", is_animated=True, thumbnail=file(PHOTO, **SIZE))},
        {"animation": file(PHOTO, duration=1, **SIZE), "document": file(b"the same again")},
        {"video": file(PHOTO, duration=1, **SIZE)},
        {"video_note": file(PHOTO, duration=1, length=48)},
    ]:
        assert (await chat.send(place=ALICE, **fields))[0].file, fields
        await chat.meme(picture=None, reply_to=earlier(chat.fake.message(who=BOB, **fields)))


async def test_a_forwards_caption_is_not_the_members_own(chat):
    origin = {"type": "user", "date": 1, "sender_user": user(BOB)}
    assert await chat.send("/meme", PHOTO, forward_origin=origin) == []
    (meme,) = await chat.send("Breaking news", PHOTO, place=ALICE, forward_origin=origin)
    assert meme.file and chat.maker.orders[0].caption is None


async def test_an_album_gets_a_meme_for_each_good_picture(chat, monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.albums.PAUSE_SECONDS", 0.2)
    for text, picture in [("", PHOTO), ("/meme about cats", b"broken"), ("", OTHER_PHOTO)]:
        await chat.begin(text, picture, media_group_id="7")
    await until(lambda: chat.seen)
    first, second, complaint = await chat.settle()
    assert first.file and second.file and "not a picture" in complaint.text
    assert [order.topic for order in chat.maker.orders] == ["cats"] * 3


async def test_an_album_in_hand_is_finished_on_stopping(chat):
    await chat.begin("/meme", PHOTO, media_group_id="7")
    await chat.arrived()
    await chat.restart()
    assert chat.seen[0].file


async def test_answers_stay_in_their_topic(chat):
    chat.fake.topics |= {5, 6}
    opening = chat.fake.message(forum_topic_created={"name": "Cats", "icon_color": 1})

    def topic(number):
        return {"message_thread_id": number, "is_topic_message": True, "reply_to": earlier(opening)}

    meme = await chat.meme(**topic(5))
    assert meme.thread == (await chat.press(meme, "Another"))[-1].thread == 5
    assert (await chat.send("/why", **topic(5)))[0].file
    assert not (await chat.send("/why", **topic(6)))[0].file
    assert (await chat.meme(message_thread_id=99)).thread is None  # a mere reply chain


async def test_the_meme_comes_though_its_photo_was_deleted(chat):
    await chat.begin("/meme", PHOTO)
    chat.fake.messages.clear()
    assert (await chat.settle())[0].file


async def test_automatic_memes(chat):
    (panel,) = await chat.send("/settings auto on", who=ADMIN)
    assert "Make me an admin" in panel.text
    chat.fake.bot_is_admin = True
    assert "Make me an admin" not in (await chat.send("/settings", who=ADMIN))[0].text
    (meme,) = await chat.send("look at my cat", PHOTO)
    assert meme.file and chat.maker.orders[0].caption is None
    assert await chat.send("", b"broken") == []
    assert await chat.send("", PHOTO, has_media_spoiler=True) == []
    assert await chat.send(animation=chat.fake.file(CLIP, duration=1, **SIZE)) == []
    assert await chat.send("", PHOTO, place=GROUP - 1) == []
    await chat.press(panel, "off", who=ADMIN)
    assert await chat.send("", PHOTO) == []


async def test_an_anonymous_admin_has_rights_and_a_channel_has_none(chat):
    as_channel = {"who": 136817688, "sender_chat": {"id": -1009, "type": "channel"}}
    assert "Only" in (await chat.send("/settings relaxed", **as_channel))[0].text
    assert "Filter: relaxed" in (await chat.send("/settings relaxed", **ANONYMOUS_ADMIN))[0].text


async def test_a_refusal_is_private_once_the_member_has_opened_a_chat(chat):
    assert (await chat.send(f"/meme {RUDE}", PHOTO))[0].place == GROUP
    await chat.send("/start", place=ALICE)
    assert [seen.place for seen in await chat.send(f"/meme {RUDE}", PHOTO)] == [ALICE]


async def test_word_lists_never_show_in_the_group(chat):
    await chat.send("/settings block pineapple", who=ADMIN)
    assert "in private" in (await chat.send("/settings words", **ANONYMOUS_ADMIN))[0].text
    assert not any("pineapple" in seen.text for seen in chat.seen)


async def test_a_report_card_replies_to_its_meme(chat):
    meme = await chat.meme()
    await chat.send("/report", reply_to=meme)
    assert (await chat.send("/reports", who=ADMIN))[0].reply_to == meme.id


async def test_custom_paid_and_anonymous_reactions(chat):
    meme = await chat.meme()
    custom, paid = {"type": "custom_emoji", "custom_emoji_id": "55"}, {"type": "paid"}
    chat.fake.react(GROUP, meme.id, [custom, paid], actor_chat=chat_object(GROUP))
    chat.fake.react(GROUP - 1, meme.id, [paid], user=user(BOB))  # same number, other chat
    for total in (3, 2):
        counts = [{"type": {"type": "emoji", "emoji": "🔥"}, "total_count": total}]
        where = {"chat": chat_object(GROUP), "message_id": meme.id, "date": 1}
        chat.fake.deliver(message_reaction_count=where | {"reactions": counts})
    await chat.settle()
    assert sorted(row["emoji"] for row in chat.rows("reactions")) == ["custom:55", "paid"]
    assert [(row["emoji"], row["count"]) for row in chat.rows("reaction_totals")] == [("🔥", 2)]


async def test_a_button_cannot_reach_another_chats_meme(chat):
    in_group, in_private = await chat.meme(), await chat.meme(place=ALICE)
    await chat.begin_press(in_private, in_group.button("Remove"))
    assert "any more" in (await chat.settle())[0].text and not in_group.deleted


@pytest.mark.parametrize("sign", ["service messages", "error on sending"])
async def test_a_group_that_becomes_a_supergroup_keeps_its_settings_and_history(chat, sign):
    await chat.send("/settings relaxed", place=-5, who=ADMIN)
    if sign == "service messages":
        await chat.meme(place=-5)
        await chat.send(place=-5, migrate_to_chat_id=GROUP)
        await chat.send(place=GROUP, migrate_from_chat_id=-5)
    else:
        chat.fake.faults["sendPhoto"] = [ApiError("Bad Request", migrate_to_chat_id=GROUP)]
        assert (await chat.meme(place=-5)).place == GROUP
    await chat.meme()
    order = chat.maker.orders[-1]
    assert order.rules.level is Level.RELAXED and order.avoid == {"joke number 1"}


@pytest.mark.filterwarnings("ignore:.*retry_after")
async def test_a_flood_wait_is_sat_out(chat):
    chat.fake.faults["sendPhoto"] = [ApiError("Too Many Requests", 429, retry_after=1)]
    await chat.meme()


async def test_a_missing_right_is_named(chat):
    error = ApiError("Bad Request: not enough rights to send photos to the chat")
    chat.fake.faults["sendPhoto"] = [error]
    assert "let me send photos" in (await chat.send("/meme", PHOTO))[0].text


async def test_a_send_that_times_out_is_not_repeated_and_its_buttons_work(
    chat, monkeypatch, expects_errors
):
    post = chat.adapter.post

    async def arrives_but_times_out(request, reply):
        message = await post(request, reply)
        if reply.file:
            raise TimedOut
        return message

    monkeypatch.setattr(chat.adapter, "post", arrives_but_times_out)
    (meme,) = (seen for seen in await chat.send("/meme", PHOTO) if seen.file)
    await chat.press(meme, "Funny")
    await chat.react(meme, "🔥")
    assert len(chat.rows("votes")) == len(chat.rows("reactions")) == 1


async def test_a_meme_too_old_to_delete_is_still_retired(chat):
    meme = await chat.meme()
    meme.raw["date"] -= 3 * 24 * 3600
    (answer,) = await chat.press(meme, "Remove", who=ADMIN)
    assert "delete it yourself" in answer.text and chat.rows("posts")[0]["removed_at"]


async def test_a_vote_cast_while_the_bot_was_down_counts(chat):
    meme = await chat.meme()
    await chat.stop()
    chat.fake.faults["answerCallbackQuery"] = [ApiError("Bad Request: query is too old")]
    await chat.begin_press(meme, meme.button("Funny"))
    await chat.start()
    assert await chat.settle() == [] and "😂 Funny 1" in meme.buttons


async def test_one_chat_cannot_fill_the_queue(chat):
    await chat.restart(queue_size=4)
    chat.maker.go.clear()
    for place in [GROUP] * 4 + [ALICE]:
        await chat.begin("/meme", PHOTO, place=place)
    await chat.arrived()
    chat.maker.go.set()
    answers = sorted((seen.place, bool(seen.file)) for seen in await chat.settle())
    assert answers == [(GROUP, False)] * 2 + [(GROUP, True)] * 2 + [(ALICE, True)]
