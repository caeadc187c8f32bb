"""Which emoji are laughs and which are groans. The rest say nothing about a joke."""

import re
from collections.abc import Mapping

LAUGH, GROAN, NEITHER = 1, -1, 0
LAUGHS = "🤣 😂 😹 😆 😁 😄 😃 😀 😅 😭 💀 ☠ 👍 ❤ 😍 🥰 🔥 👏 💯 🏆 🤩 👌"
GROANS = "👎 😐 😑 😒 🙄 🥱 😴 🤦 😬 🤡 💩 🤮 🤢 🍅 😡 🤬 🖕"
TABLE = dict.fromkeys(LAUGHS.split(), LAUGH) | dict.fromkeys(GROANS.split(), GROAN)


def fold(emoji: str) -> str:
    """Without skin tone, gender sign or variation selector."""
    return re.sub("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]|\u200d[♀♂]", "", emoji)


def meaning(emoji: str, chats_own: Mapping[str, int]) -> int:
    folded = fold(emoji)
    return chats_own.get(folded, TABLE.get(folded, NEITHER))
