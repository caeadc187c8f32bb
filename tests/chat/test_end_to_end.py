"""A real photo through the real models, on each platform."""

import io

import pytest
from PIL import Image


@pytest.fixture
def bot_maker(maker):
    maker.warm_up()
    return maker


async def test_a_photo_becomes_a_meme_and_its_reaction_is_in_the_database(chat, photos):
    meme = await chat.meme(picture=photos["cat"])
    assert Image.open(io.BytesIO(meme.file)).format == "JPEG" and meme.file != photos["cat"]
    await chat.react(meme, "🤣")
    (row,) = chat.store.db.query("SELECT * FROM reactions JOIN posts ON posts.id = post")
    assert (row["emoji"], row["message"]) == ("🤣", str(meme.id))
    assert row["caption"] and row["model_version"]

    await chat.press(meme, "Another")
    assert len({post["caption"] for post in chat.rows("posts")}) == 2
    assert (await chat.press(meme, "Why"))[-1].file


async def test_a_poll_and_a_battle_with_the_real_captions_and_filter(chat, photos):
    card, ballot = await chat.send("/poll", photos["cat"])
    await chat.vote(ballot, 3)
    (winner,) = await chat.time_passes(300)
    assert winner.file != card.file and "1 of 1 vote" in winner.text and winner.file

    (card,) = await chat.send("/battle", photos["cat"])
    assert "You're in" not in (await chat.enter(card, "what the fuck"))[0].text
    assert "You're in" in (await chat.enter(card, "my face | when dinner is late"))[0].text
    assert "WHEN DINNER IS LATE" in (await chat.time_passes(300))[0].text
