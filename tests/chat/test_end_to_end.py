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
