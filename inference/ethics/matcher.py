"""Finds listed words in folded text through their disguises, in one pass over a trie."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import regex

from inference.ethics.letters import frequency, readings

Label = TypeVar("Label")

COMMON_PER_MILLION = 2
SHORT_COMMON_PER_MILLION = 100
ONE_LETTER_WORDS = "aiавикосуя"

_CONTRACTION = regex.compile(r"(?<=(?:\w\w|\bi)')(?:s|t|d|m|ll|re|ve)\b")
_CENSORED = regex.compile(r"(?<=\w)(?:[*#]{2,}+|[*#_%?](?=\w))")
_PIECE = regex.compile(r"[\w']+")
_PROSE = regex.compile(r"[\w']++(?:(?:[,.!?:;\")]*+ (?:[|-] )?[\"(]?|\.{3})[\w']++)+")
_SPACED_SCRIPT = regex.compile(r"(?![\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])\p{L}")
_DIVIDER = regex.compile(r"(?<= )\|(?= )")
_NUMBER = regex.compile(r"[^\p{L}@]*\d(?:s|k|x|st|th)?[^\w@$]*")


class Hit(NamedTuple, Generic[Label]):
    start: int
    end: int
    label: Label
    disguised: bool

    def covers(self, other: "Hit[Any]") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(eq=False, slots=True)
class _Node(Generic[Label]):
    spelling: str = ""
    children: dict[str, "_Node[Label]"] = field(default_factory=dict)
    # Each entry that ends here: its label, its words, and whether any ending may follow.
    entries: list[tuple[Label, list[str], bool]] = field(default_factory=list)


class Matcher(Generic[Label]):
    """Entries are words or phrases. A star before or after one allows any beginning or ending."""

    def __init__(self, entries: Iterable[tuple[str, Label]]) -> None:
        self._at_word_start: _Node[Label] = _Node()
        self._anywhere: _Node[Label] = _Node()
        for entry, label in entries:
            letters = entry.strip("*").replace(" ", "").replace("-", "")
            node = self._anywhere if entry.startswith("*") else self._at_word_start
            for letter in letters:
                if letter not in node.children:
                    node.children[letter] = _Node(node.spelling + letter)
                node = node.children[letter]
            node.entries.append((label, entry.strip("*").split(), entry.endswith("*")))

    def find(self, text: str) -> Iterator[Hit[Label]]:
        contractions = {match.start() for match in _CONTRACTION.finditer(text)}
        censored = {i for match in _CENSORED.finditer(text) for i in range(*match.span())}
        dividers = {match.start() for match in _DIVIDER.finditer(text)}
        # Only the latest start is kept for each node, which bounds the work for a character.
        active: dict[_Node[Label], int] = {}
        in_word = False
        for index, character in enumerate(text):
            is_letter = character.isalnum()
            if index not in contractions:
                active[self._anywhere] = index
                if not (in_word and _SPACED_SCRIPT.match(character)):
                    active[self._at_word_start] = index
            in_word = character.isalpha()
            letters = "" if index in dividers else readings(character)
            # The l of "kill" is not a repeat of its i.
            repeats = character if character == "l" and text[index - 1] != "l" else letters
            advanced: dict[_Node[Label], int] = {}
            for node, start in active.items():
                if not node.spelling and start != index:
                    continue
                for letter in node.children if index in censored and node.spelling else letters:
                    child = node.children.get(letter)
                    if child and advanced.get(child, -1) < start:
                        advanced[child] = start
                repeated = node.spelling and node.spelling[-1] in repeats
                if repeated and advanced.get(node, -1) < start:
                    advanced[node] = start
            for node, start in advanced.items():
                if node.entries:
                    yield from _hits(text, start, index + 1, node)
            active = advanced if is_letter else active | advanced


def _hits(text: str, start: int, end: int, node: _Node[Label]) -> Iterator[Hit[Label]]:
    word_start, word_end = start, end
    if _SPACED_SCRIPT.match(node.spelling):  # emoji and Chinese have no word boundaries
        while word_start and text[word_start - 1].isalpha():
            word_start -= 1
        while word_end < len(text) and text[word_end].isalpha():
            word_end += 1
    span, whole = text[start:end], text[word_start:word_end]
    for label, words, open_ended in node.entries:
        if word_end > end and not open_ended:
            continue
        if span.isdigit() and regex.search(
            rf"\d{span}|{span}\d", text[max(start - 1, 0) : end + 1]
        ):
            continue
        if word_start < start and " " in span:
            continue
        plain = span == node.spelling or (open_ended and node.spelling in whole)
        if plain or not _is_coincidence(span, whole, text, len(words)):
            yield Hit(word_start, word_end, label, _PIECE.findall(span) != words)


def _is_coincidence(span: str, whole: str, text: str, word_count: int) -> bool:
    """Whether text that only spells an entry in disguise reads plainly as something else."""
    if _NUMBER.fullmatch(whole):  # 455
        return True
    pieces = _PIECE.findall(whole)
    if pieces == [whole.strip("(<!")]:  # "rapping", "who're", "mess!"
        return frequency(pieces[0]) > 0
    if not _PROSE.fullmatch(whole):
        return False
    if word_count > 1:  # a phrase does not run over the end of a clause
        return bool(regex.search(r"[,.!?:;] ", whole)) and all(map(frequency, pieces))
    if not whole.endswith(span):  # "ее банком": the dictionary lacks most endings
        return all(map(_is_common, pieces[:-1]))
    return whole != text and all(map(_is_common, pieces)) and max(map(len, pieces)) > 1


def _is_common(word: str) -> bool:
    if word.isdigit():
        return True
    if len(word) == 1:
        return word in ONE_LETTER_WORDS
    return frequency(word) >= (SHORT_COMMON_PER_MILLION if len(word) == 2 else COMMON_PER_MILLION)
