"""Reads what follows `/meme`: `[style:] [wild] [about topic]`, or `[style:] top | bottom`."""

import re
from dataclasses import dataclass

from inference.errors import BadInput
from inference.limits import MAX_CAPTION_CHARS
from inference.orders import Caption, Style

MAX_TOPIC_CHARS = 100
# "bar fight" and "wild party" are captions, so these words steer only where no caption follows.
STYLE = re.compile(
    rf"({'|'.join(Style)})(?:\s*:\s*|$|\s+(?=wild$|(?:wild\s+)?about\s[^|]+$))", re.I | re.A
)
STEERING = re.compile(r"(?:(wild)(?:\s+|$))?(?:about\s+([^|]+))?", re.I | re.A)


@dataclass(frozen=True)
class Wish:
    caption: Caption | None = None
    topic: str | None = None
    wild: bool = False
    style: Style = Style.AUTO


def read_wish(text: str) -> Wish:
    text, style = text.strip(), Style.AUTO
    if named := STYLE.match(text):
        text, style = text[named.end() :], Style(named[1].lower())
    if steering := STEERING.fullmatch(text):
        wild, topic = steering.groups()
        if topic and len(topic) > MAX_TOPIC_CHARS:
            raise BadInput(f"That topic is too long. Keep it to {MAX_TOPIC_CHARS} characters.")
        return Wish(topic=topic, wild=bool(wild), style=style)
    caption = Caption.parse(text)
    if len(caption.text) > MAX_CAPTION_CHARS:
        raise BadInput(f"That caption is too long. Keep it to {MAX_CAPTION_CHARS} characters.")
    return Wish(caption if caption.text else None, style=style)
