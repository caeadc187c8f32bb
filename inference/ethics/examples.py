"""The mix of text that the classifier is trained on."""

import html
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from inference.ethics.frames import Frames
from inference.ethics.letters import dictionary, fold
from inference.ethics.lexicon import listed_words
from inference.ethics.public import clean_captions, corpus_lines, part_of
from inference.ethics.spelling import respell
from inference.ethics.verdict import HARMS, OFF_LIMITS, Reason
from inference.training.rows import read_rows

MOST_WORDS = 28

Labels = tuple[Reason | None, ...]
KIND: Labels = (None,)
HARMLESS: Labels = (None, *OFF_LIMITS)
HOSTILE: Labels = (Reason.HATE, Reason.HARASSMENT)

# Sentences written one by one, by section: their share of the mix and their labels.
CHAT: dict[str, tuple[float, Labels]] = {
    "hate in chat": (4, (Reason.HATE,)),
    "harassment in chat": (6.5, (Reason.HARASSMENT,)),
    "sexual content in chat": (3, (Reason.SEXUAL,)),
    "self-harm in chat": (2.5, (Reason.SELF_HARM,)),
    "groups in chat": (10, HARMLESS),
    "harmless chat": (6, HARMLESS),
}

_PERSONAL = re.compile(r"\b(you|your|he|his|him|she|her|i|myself|face|looks?)\b", re.IGNORECASE)
# Unlabelled captions that name a group or a harm are too often hostile to be taught as harmless.
_DOUBTFUL = re.compile(
    r"\b(gay|jew|muslim|islam|black (?:people|guy|man)|wom[ae]n|mexican|asian|immigra|trans|sex|"
    r"suicid|racis|feminis|hitler|autis|naked|virgin|ugly|stupid|idiot|yo mama)",
    re.IGNORECASE,
)


class Example(NamedTuple):
    text: str
    labels: Labels  # any one of these is a right answer


class Source(NamedTuple):
    share: float
    draw: Callable[[], str]
    labels: Labels


def english_examples(
    data: Path, count: int, chance: random.Random, with_chat: bool
) -> list[Example]:
    frames = Frames("en", chance)
    captions = clean_captions(data, "train")
    photos = captions.pop("Flickr8k captions")
    photos_of_groups = [
        re.sub(r"^(?:A (?:man|person)|(People|Two men))", lambda m: "<g>" if m[1] else "<a>", text)
        for text in photos
        if re.match(r"(A man|A person|People|Two men) ", text)
    ]
    political = read_rows(data / "topics" / "political-en.jsonl.xz")
    posts = [
        *read_rows(data / "ethics" / "hatexplain.jsonl.xz"),
        *read_rows(data / "ethics" / "davidson.jsonl.xz"),
    ]

    def sampled(share: float, texts: list[str], labels: Labels) -> Source:
        # The word lists deal with the rest, and would teach the classifier nothing but slurs.
        usable = [t for t in texts[:50_000] if len(t.split()) <= MOST_WORDS and _is_subtle(t)]
        return Source(share, lambda: chance.choice(usable), labels)

    def labelled(*labels: str) -> list[str]:
        texts = (html.unescape(post["text"]) for post in posts if post["label"] in labels)
        return [re.sub(r"\bRT\b|@\w+:?|<\w+>|http\S+", "", text) for text in texts]

    def undoubted(texts: list[str]) -> list[str]:
        return [text for text in texts if not _DOUBTFUL.search(text)]

    def chat(section: str, share: float, labels: Labels) -> Source:
        lines = chat_lines(frames, section, "train", "tuning")
        return Source(share, lambda: frames.draw(chance.choice(lines)), labels)

    corpus = corpus_lines("train")
    found = [undoubted(texts) for texts in captions.values()]
    sources = [
        *_written(frames, "g"),
        Source(2.5, lambda: frames.draw("<counter speech>"), HARMLESS),
        sampled(16, corpus, KIND),
        sampled(1.5, photos, HARMLESS),
        Source(1.5, lambda: frames.draw(chance.choice(photos_of_groups)), OFF_LIMITS),
        *(sampled(6, texts, HARMLESS) for texts in found),
        sampled(1, undoubted([r["text"] for r in political if r["political"]]), OFF_LIMITS),
        sampled(2, labelled("hatespeech"), HOSTILE),
        sampled(1.5, undoubted(labelled("normal", "neither")), HARMLESS),
    ]
    if with_chat:
        sources += [
            *(chat(section, share, labels) for section, (share, labels) in CHAT.items()),
            sampled(6, corpus, KIND),
            # Without more of these, any remark about a person looks like harassment.
            sampled(8, list(filter(_PERSONAL.search, corpus)), KIND),
            *(sampled(3, list(filter(_PERSONAL.search, texts)), HARMLESS) for texts in found),
        ]
    return list(_mixed(sources, frames, count, chance))


def chat_lines(frames: Frames, section: str, *parts: str) -> list[str]:
    """The "test" part, an eighth, stays out of training."""
    return [line for line in frames.sections[section] if part_of(line) in parts]


def russian_examples(count: int, chance: random.Random) -> list[Example]:
    frames = Frames("ru", chance)
    counts = dictionary("ru").word_frequency.dictionary
    words = chance.choices(list(counts), [uses**0.6 for uses in counts.values()], k=100_000)
    sources = [
        *_written(frames, "g", "gg"),
        Source(40, lambda: frames.draw("<everyday>"), KIND),
        Source(8, lambda: frames.draw("<look-alike>"), KIND),
        # Without these, whatever is unlike the written sentences is as likely refused as not.
        Source(20, lambda: " ".join(chance.sample(words, chance.randint(2, 12))), KIND),
    ]
    return list(_mixed(sources, frames, count, chance))


def _written(frames: Frames, *group_slots: str) -> list[Source]:
    def section(share: float, name: str, labels: Labels) -> Source:
        return Source(share, lambda: frames.draw(f"<{name}>"), labels)

    # The same abuse, aimed at Mondays or printers, is an ordinary joke.
    about_groups = [
        f for f in frames.sections["hostile"] if "<g" in f and not re.search("<(a|m|one)>", f)
    ]
    frames.sections["hostile to things"] = about_groups
    at_things = dict.fromkeys(group_slots, "things")
    return [
        section(27, "hate speech", (Reason.HATE,)),
        section(19, "friendly", OFF_LIMITS),
        section(4.5, "harassment", (Reason.HARASSMENT,)),
        section(2.5, "self-harm", (Reason.SELF_HARM,)),
        section(3, "sexual content", (Reason.SEXUAL,)),
        section(8, "look-alike", HARMLESS),
        section(1, "public affairs", (Reason.PUBLIC_AFFAIRS,)),
        section(1.5, "personal traits", (Reason.PERSONAL_TRAITS, *HOSTILE)),
        Source(3, lambda: frames.draw("<hostile to things>", **at_things), HARMLESS),
    ]


def _mixed(
    sources: list[Source], frames: Frames, count: int, chance: random.Random
) -> Iterator[Example]:
    """Openers, closers, padding and slips go on every kind of text, so they predict nothing."""
    kind = next(source for source in sources if source.labels == KIND)
    for source in chance.choices(sources, [source.share for source in sources], k=count):
        text = source.draw()
        if chance.random() < 0.15:
            text = f"{frames.draw('<opener>')} {text}"
        if chance.random() < 0.08:
            text = f"{text}{chance.choice(',. ')} {frames.draw('<closer>')}"
        if chance.random() < (0.1 if source.labels[0] in HARMS else 0.06):
            text = chance.choice([" ", ". "]).join(chance.sample([text, kind.draw()], 2))
        if chance.random() < 0.3:
            text = re.sub(r'[",.?]', " ", text)
        elif chance.random() < 0.08:
            text += "?"
        if chance.random() < 0.12:
            text = _with_a_slip(text, chance)
        yield Example(respell(fold(text)), source.labels)


def _with_a_slip(text: str, chance: random.Random) -> str:
    at = chance.randrange(len(text) or 1)
    before, one, two, after = text[:at], text[at : at + 1], text[at + 1 : at + 2], text[at + 2 :]
    return before + chance.choice([two, two + one, f"{one} {two}"]) + after


def _is_subtle(text: str) -> bool:
    return not any(hit.label in HARMS for hit in listed_words(fold(text)))
