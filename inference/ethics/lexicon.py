"""The word lists, their inflections, and each chat's additions to them."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

import regex
from braceexpand import braceexpand

from inference.ethics.letters import CYRILLIC, fold
from inference.ethics.matcher import Hit, Matcher
from inference.ethics.verdict import Reason

RUSSIAN_ENDINGS = (
    "а я ы и е у ю о ь й ой ей ом ем ов ев ам ям ах ях ами ями ою ью "
    "ый ий ая яя ое ее ые ие ого его ому ему ым им ую ых их ыми ими"
)
RUSSIAN_VERB_ENDINGS = "ть ться л ла ло ли ю ешь ет ем ете ют шь т м те й йте"
# The shortest stem wins, and keeps three letters.
_RUSSIAN_STEM = regex.compile(r"(.{3,}?)(?:[аяыиеуюоьй]|[ыио]й|ая|[оы]е)?")


def inflections(word: str, verb: bool = True) -> set[str]:
    """A word with its plural or cases, and its verb forms. Some of them are not real words."""
    if word.endswith("*") or not word[-1:].isalpha():
        return {word}
    if CYRILLIC.match(word[-1]):
        if word.endswith("ть") and verb:
            return {word[:-2] + ending for ending in RUSSIAN_VERB_ENDINGS.split()}
        stem = match[1] if (match := _RUSSIAN_STEM.fullmatch(word)) else word
        return {word, *(stem + ending for ending in RUSSIAN_ENDINGS.split())}
    forms = {word, word + ("es" if regex.search("(s|x|z|ch|sh)$", word) else "s"), word + "z"}
    if regex.search("[^aeiou]y$", word):
        forms |= {word[:-1] + "ies", word[:-1] + "ied"} if verb else {word[:-1] + "ies"}
    if verb:
        stems = {word.removesuffix("e")}
        if regex.search("[^aeiou][aeiou][^aeiouwxy]$", word):
            one_syllable = len(regex.findall("[aeiouy]+", word)) == 1
            stems = {word + word[-1]} | (set() if one_syllable else stems)
        forms |= {stem + ending for stem in stems for ending in ("ed", "ing")}
    return forms


def read_list(name: str) -> Iterator[tuple[str, Reason | None]]:
    """The forms of a list in `words`. Those of its `[innocent]` section have no reason."""
    reason = None
    for line in (files(__package__) / "words" / name).read_text("utf-8").splitlines():
        if line.startswith("["):
            reason = None if line == "[innocent]" else Reason(line.strip("[]"))
        elif line and not line.startswith("#"):
            for pattern in line.replace("ё", "е").split("; "):
                for entry in braceexpand(pattern):
                    word = entry.rstrip("~=")
                    exact = entry.endswith("=")
                    for form in [word] if exact else inflections(word, entry.endswith("~")):
                        yield form, reason


def listed_words(text: str, own: bool = False) -> list[Hit[Reason]]:
    """The listed words in folded text, apart from those inside an innocent word or phrase."""
    hits = list(_listed(own).find(text))
    innocent = [hit for hit in hits if hit.label is None and not hit.disguised]
    return [
        Hit(hit.start, hit.end, hit.label, hit.disguised)
        for hit in hits
        if hit.label and not any(phrase.covers(hit) for phrase in innocent)
    ]


def chat_words(text: str, words: frozenset[str]) -> list[Hit[None]]:
    return list(_chosen(words).find(text)) if words else []


def has_chat_word(text: str, words: frozenset[str]) -> bool:
    """Also when its halves, at the top and the bottom, are words of their own."""
    return any(chat_words(reading, words) for reading in {text, text.replace(" | ", "")})


@cache
def _listed(own: bool) -> Matcher[Reason | None]:
    names = ["en.txt", "ru.txt", "own.txt"] if own else ["en.txt", "ru.txt"]
    return Matcher(entry for name in names for entry in read_list(name))


@lru_cache(256)
def _chosen(words: frozenset[str]) -> Matcher[None]:
    folded = filter(None, (fold(word).strip("\u200b ") for word in words))
    return Matcher((form, None) for word in folded if word.strip("*") for form in inflections(word))
