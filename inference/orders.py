"""What callers ask of the meme maker, and what they get back. Cheap to import."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

STILL_FORMATS = {"jpg": "image/jpeg", "png": "image/png", "webp": "image/webp"}
ANIMATION_FORMATS = {"gif": "image/gif", "mp4": "video/mp4", "webp": "image/webp"}


@dataclass(frozen=True)
class Caption:
    top: str
    bottom: str = ""

    @classmethod
    def parse(cls, text: str) -> "Caption":
        """Read `top | bottom`. Without a bar, all of it is the top."""
        top, _, bottom = text.partition("|")
        return cls(top.strip(), bottom.strip())

    @property
    def text(self) -> str:
        return f"{self.top} {self.bottom}".strip()

    @property
    def line(self) -> str:
        """The form that `parse` reads."""
        return f"{self.top} | {self.bottom}" if self.bottom else self.top

    @property
    def key(self) -> str:
        """The same for captions that differ only in case, spacing or punctuation."""
        return " ".join(re.findall(r"\w+", self.text.casefold().replace("'", "")))


class Style(StrEnum):
    AUTO = "auto"
    CLASSIC = "classic"
    BAR = "bar"
    DEMOTIVATOR = "demotivator"
    CARTOON = "cartoon"


class Level(StrEnum):
    STRICT = "strict"
    RELAXED = "relaxed"


@dataclass(frozen=True)
class Rules:
    """One chat's settings for the ethics filter."""

    level: Level = Level.STRICT
    blocked_words: frozenset[str] = frozenset()
    allowed_words: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Target:
    """What the destination accepts. Formats are file extensions without the dot."""

    still_format: str = "jpg"
    animation_format: str = "gif"
    max_bytes: int | None = None
    max_aspect_ratio: float | None = None


@dataclass(frozen=True)
class Rendered:
    data: bytes
    extension: str
    mime_type: str
    width: int
    height: int
    animated: bool


class Origin(StrEnum):
    """Who wrote a caption."""

    RECALLED = "recalled"
    COMPOSED = "composed"
    SECOND_WRITER = "second-writer"
    MEMBER = "member"


@dataclass(frozen=True)
class Reception:
    """How one of the bot's own captions went down in one chat. It names no person or picture."""

    caption: Caption
    scene: str | None
    laughs: float
    groans: float


@dataclass(frozen=True)
class Order:
    picture: bytes
    caption: Caption | None = None  # the member's own words; None asks the bot to write
    topic: str | None = None
    wild: bool = False
    avoid: frozenset[str] = frozenset()  # keys of captions that must not come up
    style: Style = Style.AUTO
    target: Target = Target()
    rules: Rules = Rules()
    history: tuple[Reception, ...] = ()  # oldest first; the chat's taste is learnt from it
    seed: int | None = None
    alt_text: bool = True  # describing the picture needs the models, even for a member's caption


@dataclass(frozen=True)
class Choice:
    """A caption that has passed the filter."""

    caption: Caption
    origin: Origin
    scene: str | None = None
    model_version: str | None = None


@dataclass(frozen=True)
class Meme:
    file: Rendered
    caption: Caption
    origin: Origin
    alt_text: str
    scene: str | None  # the corpus scene that the line was written for
    model_version: str | None

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(self.file.data)


@dataclass(frozen=True)
class Explanation:
    scenes: tuple[tuple[str, float], ...]  # nearest first, each with its share of the match
    attention_map: Rendered
