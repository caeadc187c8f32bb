"""Caption files: `# scene [subject]` opens a scene, and each `top | bottom` under it is a line."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from importlib.resources import files
from pathlib import Path

from inference.errors import BadInput
from inference.orders import Caption

MAX_LINE_WORDS = 30
MAX_FILE_BYTES = 20_000_000
TOP_SCORE = 5.0
HEADING = re.compile(r"#+\s*(?P<scene>.*?)\s*(?:\[\s*(?P<subject>[^\[\]]*?)\s*\])?")
PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Subject(StrEnum):
    """Whom a scene's lines are about, which decides the pictures that may get them."""

    PERSON = "person"
    ANIMAL = "animal"
    BOTH = "both"
    THING = "thing"
    MOOD = "mood"
    TOPIC = "topic"  # suits any picture, and comes up only when a topic is asked for
    CARTOON = "cartoon"
    GRIM = "grim"  # has no lines: a picture that matches it gets no joke


@dataclass(frozen=True)
class Line:
    caption: Caption
    score: float
    source: str = field(default="", compare=False)


@dataclass
class Scene:
    description: str
    subject: Subject = Subject.THING
    lines: list[Line] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)  # what the writer was looking at
    subject_stated: bool = True


def shipped_files() -> list[Path]:
    return sorted(Path(str(files("memebot_corpus"))).glob("*.txt"))


def read_scenes(*paths: Path) -> list[Scene]:
    """Scenes of the same description become one."""
    scenes: dict[str, Scene] = {}
    for path in paths:
        scene = None
        for number, raw in enumerate(_read_text(path).splitlines(), start=1):
            text = " ".join(raw.translate(PLAIN_QUOTES).split())
            source = f"{path.name}, line {number}"
            try:
                if text.startswith("#"):
                    opened = _heading(text.lower())
                    scene = scenes.setdefault(opened.description, opened)
                elif text and scene is None:
                    raise ValueError("put a scene above it, such as `# a cat in a box`")
                elif scene and text.startswith("@ "):
                    scene.pictures.append(text[2:])
                elif scene and text:
                    scene.lines.append(_line(text.lower(), scene.subject, source))
            except ValueError as fault:
                raise BadInput(f"{source}: {fault}") from None
    return list(scenes.values())


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"{path.name} is larger than {MAX_FILE_BYTES // 10**6} MB.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}") from None


def _heading(text: str) -> Scene:
    match = HEADING.fullmatch(text)
    if not match or not match["scene"]:
        raise ValueError("describe the scene after the #")
    subject = match["subject"] or Subject.THING
    if subject not in list(Subject):
        raise ValueError(f"the subject in brackets must be one of {', '.join(Subject)}")
    return Scene(match["scene"], Subject(subject), subject_stated=bool(match["subject"]))


def _line(text: str, subject: Subject, source: str) -> Line:
    parts = [part.strip() for part in text.split("|")]
    halves = 1 if subject is Subject.CARTOON else 2
    words, score = parts[:halves], parts[halves:]
    shape = "one sentence" if halves == 1 else "`top | bottom`"
    if len(words) < halves or not all(words):
        raise ValueError(f"write it as {shape}")
    if score and not re.fullmatch(r"[1-4](\.\d+)?|5(\.0+)?", "|".join(score)):
        raise ValueError(f"only a score from 1 to 5 may follow {shape}")
    caption = Caption(*words)
    if len(caption.text.split()) > MAX_LINE_WORDS:
        raise ValueError(f"it has more than {MAX_LINE_WORDS} words")
    return Line(caption, float(score[0]) if score else TOP_SCORE, source)
