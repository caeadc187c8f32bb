from contextlib import closing

import pytest

from bot.events import Attachment, Chat, Request
from bot.storage import Store
from inference.errors import Unavailable
from inference.orders import Order
from tests.chat.fakes.maker import PHOTO

HERE = Request("1", Chat("telegram", "-1"), "alice")


def post_one(store, maker):
    order = Order(PHOTO, avoid=store.posts.keys_to_avoid(HERE.chat))
    meme = maker.make(order)
    return store.posts.add(HERE, Attachment("file"), order, meme), meme.caption.key


def test_a_caption_returns_only_after_500_memes_and_only_in_its_chat(store, bot_maker):
    keys = [post_one(store, bot_maker)[1] for _ in range(502)]
    assert len(set(keys[:501])) == 501 and keys[501] == keys[0]
    assert not store.posts.keys_to_avoid(Chat("discord", "-1"))


def test_the_data_folder_is_private_and_the_key_is_apart(store, home):
    assert store.db.journal_mode == "wal"
    assert not any(path.stat().st_mode & 0o077 for path in [home, *home.iterdir()])
    key = (home / "hash.key").read_bytes()
    assert not any(key in file.read_bytes() for file in home.glob("memebot.db*"))


def test_two_installations_share_neither_hashes_nor_post_ids(store, bot_maker, tmp_path):
    def voted(store):
        post, _ = post_one(store, bot_maker)
        store.feedback.toggle_vote(post, HERE, funny=True)
        return next(store.db["votes"].rows)

    first = voted(store)
    with closing(Store(tmp_path / "other")) as other:
        second = voted(other)
    assert first["member"] != second["member"] and first["post"] != second["post"]


@pytest.mark.parametrize("file", ["hash.key", "memebot.db"])
def test_a_damaged_file_is_named_and_left_alone(home, file):
    home.mkdir()
    (home / file).write_bytes(b"damaged" * 100)
    with pytest.raises(Unavailable, match=home.name):
        Store(home)
    assert (home / file).read_bytes() == b"damaged" * 100
