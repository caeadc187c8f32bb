"""Small pieces of the bot's sentences."""

import regex

from inference.orders import Caption

NAME_CHARS = 32


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def duration(seconds: int) -> str:
    return counted(seconds // 60, "minute") if seconds % 3600 else counted(seconds // 3600, "hour")


def inert(text: str) -> str:
    """Members' text on one line, where no platform makes a link, mention or command of it."""
    line = " ".join(regex.sub(r"\p{Bidi_Control}", "", text).split())
    return regex.sub(r"(?<=[@#$/.:<])(?=[^\s.])", "\u200b", line)


def spoken(caption: Caption) -> str:
    return inert(" / ".join(filter(None, [caption.top, caption.bottom])))


def named(name: str | None) -> str:
    """No name is kept in a private chat, where there is only one person that it could be."""
    return inert(name[:NAME_CHARS]) if name else "You"
