"""Make memes from Python.

>>> import memebot
>>> meme = memebot.meme("cat.jpg")
>>> meme.save(f"cat-meme.{meme.file.extension}")
"""

from functools import cache
from os import PathLike
from pathlib import Path

from inference.errors import BadInput, MemebotError, Refused, Unavailable
from inference.files import different_memes, read_picture
from inference.maker import MemeMaker
from inference.orders import Caption, Meme, Order, Style, Target

__all__ = [
    "BadInput",
    "Caption",
    "Meme",
    "MemeMaker",
    "MemebotError",
    "Order",
    "Refused",
    "Style",
    "Target",
    "Unavailable",
    "describe",
    "meme",
    "memes",
]

Source = str | PathLike[str] | bytes


def meme(
    picture: Source,
    text: str | None = None,
    *,
    about: str | None = None,
    wild: bool = False,
    style: Style | str = Style.AUTO,
    seed: int | None = None,
) -> Meme:
    """One meme, with the bot's caption or with `text` as `top | bottom`."""
    caption = None if text is None else Caption.parse(text)
    return _maker().make(
        Order(_bytes(picture), caption, about, wild, style=Style(style), seed=seed)
    )


def memes(
    picture: Source, count: int, *, about: str | None = None, seed: int | None = None
) -> list[Meme]:
    """`count` memes with different captions."""
    return list(different_memes(_maker(), Order(_bytes(picture), topic=about, seed=seed), count))


def describe(picture: Source) -> str:
    return _maker().describe(_bytes(picture))


def _bytes(picture: Source) -> bytes:
    return picture if isinstance(picture, bytes) else read_picture(Path(picture))


@cache
def _maker() -> MemeMaker:
    from bot.cli._maker import configured_maker
    from bot.settings import load_settings

    return configured_maker(load_settings())
