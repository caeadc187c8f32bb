"""What Telegram and Discord share: other members, and pictures that must be downloaded."""

import pytest

from tests.chat.fakes.common import ADMIN, ALICE, BOB
from tests.chat.fakes.maker import PHOTO


async def test_a_meme_is_for_the_whole_group(group):
    assert not (await group.meme()).private


async def test_only_admins_change_settings_or_remove(group):
    meme = await group.meme()
    await group.press(meme, "Report")
    (panel,) = await group.send("/settings", who=ADMIN)
    (card,) = await group.send("/reports", who=ADMIN)
    before = group.rows("chats")
    answers = [
        *await group.send("/settings relaxed"),
        *await group.send("/reports"),
        *await group.send("/remove", reply_to=meme),
        *await group.press(meme, "Remove"),
        *await group.press(panel, "relaxed"),
        *await group.press(card, "Remove it"),
        *await group.press(card, "Keep it"),
    ]
    assert [answer.text for answer in answers] == ["Only this chat's admins can do that."] * 7
    assert not meme.deleted and group.rows("chats") == before
    await group.send("/remove", reply_to=meme, who=ADMIN)
    assert meme.deleted


async def test_a_rush_of_votes_ends_on_the_right_counts(group):
    meme = await group.meme()
    for number in range(8):
        await group.begin_press(
            meme, meme.button("Not funny" if number < 3 else "Funny"), BOB + number
        )
    await group.settle()
    assert list(meme.buttons)[:2] == ["😂 Funny 5", "😐 Not funny 3"]


async def test_one_members_reaction_leaves_anothers_alone(group):
    meme = await group.meme()
    await group.react(meme, "🔥", who=ALICE)
    await group.react(meme, "🔥", who=BOB)
    await group.react(meme, "🔥", who=ALICE, added=False)
    assert len(group.rows("reactions")) == 1


@pytest.mark.parametrize("word", ["@everyone", "example.com", "/ban", "<b>", "x" * 41])
async def test_a_listed_word_cannot_be_a_mention_or_a_link(group, word):
    (answer,) = await group.send(f"/settings block {word}", who=ADMIN)
    assert "plain words" in answer.text and group.rows("chats") == []


async def test_the_longest_word_lists_fit_in_messages(group):
    words = [f"{number:040}" for number in range(201)]
    for start in range(0, 200, 50):
        (panel,) = await group.send(
            f"/settings block {' '.join(words[start : start + 50])}", who=ADMIN
        )
    assert "200 words" in (await group.send(f"/settings block {words[200]}", who=ADMIN))[0].text
    if group.adapter.name == "Telegram":
        group.fake.started.add(ADMIN)
    parts = await group.press(panel, "words", who=ADMIN)
    assert all(part.private for part in parts)
    assert all(word in " ".join(part.text for part in parts) for word in words[:200])


async def test_size_is_checked_before_the_download(group):
    (answer,) = await group.send("/meme", PHOTO, size=2**30)
    assert "too big" in answer.text and group.fake.downloads == []


@pytest.mark.parametrize(
    ("fault", "seconds", "expected"),
    [
        ("stall", 0.3, "didn't finish"),
        ("drip", 0.3, "didn't finish"),
        ("404", 30, "send it again"),
        ("redirect", 30, "send it again"),
        ("endless", 30, "too big"),
    ],
)
async def test_a_bad_download_gets_an_answer(group, fault, seconds, expected):
    await group.restart(download_timeout=seconds)
    group.fake.download_fault = fault
    (answer,) = await group.send("/meme", PHOTO)
    assert expected in answer.text and group.maker.orders == []


async def test_a_typed_link_is_never_fetched(group):
    group.fake.files["cat"] = PHOTO
    await group.send(f"/meme {group.fake.url}/stickers/cat")
    assert group.fake.downloads == group.maker.orders == []
