"""What a member can rely on, on every platform."""

import asyncio

import pytest

from bot.features import COMMANDS
from inference.errors import Unavailable
from inference.orders import Caption, Level, Rules, Style
from tests.chat.fakes.common import ADMIN, ALICE, until
from tests.chat.fakes.maker import CLIP, OTHER_PHOTO, PHOTO, RUDE


def captions(chat):
    return [post["caption"] for post in chat.rows("posts")]


async def test_a_photo_comes_back_as_a_meme_and_is_recorded(chat):
    meme = await chat.meme()
    assert meme.file.startswith(b"\xff\xd8") and meme.filename == "meme.jpg"
    assert list(meme.buttons)[:3] == ["😂 Funny", "😐 Not funny", "🎲 Another one"]
    assert chat.maker.orders[0].picture == PHOTO
    (post,) = chat.rows("posts")
    kept = [post[key] for key in ("message", "caption", "origin", "scene", "model_version")]
    assert kept == [str(meme.id), "Joke | number 1", "recalled", "a cat", "v1"]


async def test_the_words_after_meme_reach_the_maker(chat):
    await chat.meme("bar: *me* <b>& you</b> | @everyone 🎉")
    await chat.meme("wild about mondays")
    own, steered = chat.maker.orders
    assert (own.caption, own.style) == (Caption("*me* <b>& you</b>", "@everyone 🎉"), Style.BAR)
    assert (steered.caption, steered.topic, steered.wild) == (None, "mondays", True)


async def test_each_platform_gets_what_it_can_show(chat):
    meme = await chat.meme(picture=CLIP)
    target = chat.maker.orders[0].target
    assert (meme.filename, meme.alt_text, target.max_bytes, target.max_aspect_ratio) == {
        "Telegram": ("meme.mp4", "", 10**7, 20),
        "Discord": ("meme.gif", "Caption: Joke number 1", 10 * 2**20, None),
        "The web chat": ("meme.gif", "Caption: Joke number 1", 25 * 2**20, None),
    }[chat.adapter.name]


async def test_a_vote_can_be_cast_changed_and_taken_back(chat):
    meme = await chat.meme()
    for label, told, stored, counts in [
        ("Funny", "You voted funny", [1], ["😂 Funny 1", "😐 Not funny"]),
        ("Not funny", "changed your vote to not funny", [0], ["😂 Funny", "😐 Not funny 1"]),
        ("Not funny", "took your vote back", [], ["😂 Funny", "😐 Not funny"]),
    ]:
        (answer,) = await chat.press(meme, label)
        assert told in answer.text and answer.private
        assert [vote["funny"] for vote in chat.rows("votes")] == stored
        assert list(meme.buttons)[:2] == counts


async def test_a_reaction_can_be_added_and_taken_back(chat):
    meme = await chat.meme()
    await chat.react(meme, "🤣")
    await chat.redeliver()
    assert [reaction["emoji"] for reaction in chat.rows("reactions")] == ["🤣"]
    await chat.react(meme, "🤣", added=False)
    assert chat.rows("reactions") == []


async def test_a_redelivered_request_counts_once_even_after_a_restart(chat):
    meme = await chat.meme()
    assert await chat.redeliver() == []
    await chat.press(meme, "Funny")
    await chat.restart()
    assert await chat.redeliver() == []
    assert len(chat.rows("posts")) == len(chat.rows("votes")) == 1


async def test_buttons_work_after_a_restart(chat):
    meme = await chat.meme("demotivator about mondays")
    await chat.meme(picture=OTHER_PHOTO)
    await chat.restart()
    assert (await chat.press(meme, "Another"))[-1].file
    again = chat.maker.orders[-1]
    assert (again.picture, again.topic, again.style) == (PHOTO, "mondays", Style.DEMOTIVATOR)
    assert captions(chat)[-1] == "Joke | number 3"
    assert "a cat (70%)" in (await chat.press(meme, "Why"))[-1].text
    assert chat.maker.explained == [(PHOTO, Caption("Joke", "number 1"))]


async def test_requests_that_arrive_together_get_different_captions(chat):
    chat.maker.go.clear()
    for _ in range(4):
        await chat.begin("/meme", PHOTO)
    await until(lambda: sum(not task.done() for task in chat.inbox.tasks) == 4)
    chat.maker.go.set()
    assert len(await chat.settle()) == len(set(captions(chat))) == 4


async def test_a_reply_to_a_meme_uses_the_clean_original(chat):
    meme = await chat.meme()
    await chat.meme(picture=OTHER_PHOTO)
    await chat.meme("my | words", picture=None, reply_to=meme)
    assert chat.maker.orders[-1].picture == PHOTO


async def test_why_and_describe(chat):
    await chat.meme()
    (why,) = await chat.send("/why")
    assert why.file and "a sofa (30%)" in why.text
    (description,) = await chat.send("/describe", PHOTO)
    assert description.text == "A cat on a sofa."


async def test_why_and_describe_keep_to_the_chats_blocked_words(chat):
    await chat.meme()
    await chat.send("/settings block cat", who=ADMIN)
    (why,) = await chat.send("/why")
    (description,) = await chat.send("/describe", PHOTO)
    assert "sofa" in why.text and "cat" not in why.text
    assert "filter" in description.text and "cat" not in description.text


async def test_help_and_privacy(chat):
    for command in ("/start", "/help"):
        (answer,) = await chat.send(command)
        assert "/meme about mondays" in answer.text
    for name, feature in COMMANDS.items():
        if feature.summary and name != "help":
            for_them = not feature.operator or chat.adapter.platform == "web"
            assert (f"/{name}" in answer.text) == for_them
    assert "nowhere else" in (await chat.send("/privacy"))[0].text
    await chat.restart(
        writer_url="https://user:secret@vision.invalid/v1?key=secret",
        privacy_url="https://me.invalid/p",
    )
    (answer,) = await chat.send("/privacy")
    assert "vision.invalid" in answer.text and "https://me.invalid/p" in answer.text
    assert "secret" not in answer.text and "nowhere else" not in answer.text


async def test_bad_input_gets_a_short_answer(chat):
    for text, picture, expected in [
        ("/meme", None, "I don't open links"),
        ("/why", None, "I need a picture"),
        ("/meme", b"%PDF", "not a picture"),
        ("/meme " + "W" * 3000, PHOTO, "too long"),
        ("/settings loud", None, "didn't understand"),
        ("/report", None, "as a reply"),
    ]:
        (answer,) = await chat.send(text, picture, who=ADMIN)
        assert expected in answer.text
    assert chat.rows("posts") == []


async def test_a_refusal_gives_the_kind_of_reason_and_not_the_text(chat):
    (answer,) = await chat.send(f"/meme you {RUDE}", PHOTO)
    assert "blocked word" in answer.text and RUDE not in answer.text and not answer.file


@pytest.mark.parametrize("failure", [Unavailable("No filter in /srv"), RuntimeError("in /srv")])
async def test_nothing_is_posted_when_the_maker_fails(chat, failure, expects_errors):
    chat.maker.failure = failure
    (answer,) = await chat.send("/meme", PHOTO)
    assert not answer.file and "/srv" not in answer.text and "/srv" in expects_errors.text
    chat.maker.failure = None
    await chat.meme()


async def test_a_full_queue_says_so_while_votes_go_on(chat):
    await chat.restart(queue_size=1)
    meme = await chat.meme()
    chat.maker.go.clear()
    await chat.begin("/meme", PHOTO)
    await until(lambda: len(chat.maker.orders) == 2)
    await chat.begin("/meme", PHOTO)
    await chat.begin_press(meme, meme.button("Funny"))
    await until(lambda: "😂 Funny 1" in meme.buttons and any("busy" in s.text for s in chat.seen))
    chat.maker.go.set()
    assert sum(bool(seen.file) for seen in await chat.settle()) == 1
    await chat.meme()


async def test_stopping_finishes_the_work_in_hand(chat):
    chat.maker.go.clear()
    await chat.begin("/meme", PHOTO)
    await until(lambda: chat.maker.orders)
    restarting = asyncio.create_task(chat.restart())
    await asyncio.sleep(0.1)
    chat.maker.go.set()
    await restarting
    (meme,) = await chat.settle()
    assert meme.file and chat.rows("posts")[0]["message"] == str(meme.id)


async def test_settings_reach_the_filter_and_outlive_a_restart(chat):
    (panel,) = await chat.send("/settings", who=ADMIN)
    assert "Filter: strict" in panel.text
    await chat.press(panel, "relaxed", who=ADMIN)
    assert "Filter: relaxed" in panel.text
    for change in ("block Pineapple, ёжик  kale", "allow damn kale", "forget damn"):
        await chat.send(f"/settings {change}", who=ADMIN)
    await chat.restart()
    await chat.meme()
    expected = Rules(Level.RELAXED, frozenset({"pineapple", "ёжик"}), frozenset({"kale"}))
    assert chat.maker.orders[0].rules == expected
    (words,) = await chat.press(panel, "words", who=ADMIN)
    assert words.private and words.text == "Blocked: pineapple, ёжик\nAllowed: kale"


async def test_removing_a_meme_retires_its_caption(chat, monkeypatch):
    monkeypatch.setattr("bot.storage.posts.NO_REPEAT_WITHIN", 0)
    for words in ("", "Nice hat | Dave"):
        meme = await chat.meme(words)
        (answer,) = await chat.press(meme, "Remove", who=ADMIN)
        assert meme.deleted and "Removed" in answer.text
    await chat.meme()
    assert captions(chat)[-1] == "Joke | number 2"
    (answer,) = await chat.send("/meme NICE HAT, DAVE!", PHOTO)
    assert "retired" in answer.text and not answer.file


async def test_admins_settle_what_members_report(chat):
    kept, removed = await chat.meme(), await chat.meme()
    for meme, told in [(kept, "Reported"), (kept, "already"), (removed, "Reported")]:
        (answer,) = await chat.press(meme, "Report")
        assert answer.private and told in answer.text
    newer, older = await chat.send("/reports", who=ADMIN)
    assert "Reported by 1 member" in older.text
    await chat.press(newer, "Remove it", who=ADMIN)
    await chat.press(older, "Keep it", who=ADMIN)
    assert removed.deleted and not kept.deleted
    assert "no reported memes" in (await chat.send("/reports", who=ADMIN))[0].text


async def test_a_forged_button_does_nothing(chat):
    meme = await chat.meme()
    for data in ("/funny 1", "/funny 1 OR 1=1", "/funny " + "9" * 40, "/meme", "/funny ²", "x"):
        await chat.begin_press(meme, data)
        (answer,) = await chat.settle()
        assert "any more" in answer.text
    assert chat.rows("votes") == []


async def test_the_data_folder_holds_no_picture_id_or_typed_caption(chat, home):
    meme = await chat.meme("my secret | words")
    await chat.press(meme, "Funny")
    await chat.press(meme, "Report")
    await chat.react(meme, "🤣")
    stored = b"".join(file.read_bytes() for file in home.iterdir())
    assert "🤣".encode() in stored
    for private in (PHOTO, meme.file, b"secret", str(ALICE).encode()):
        assert private not in stored
