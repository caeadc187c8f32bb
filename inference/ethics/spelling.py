"""Undoes disguises and slips in folded text, so that the classifier reads ordinary words."""

import math
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice, product
from string import ascii_lowercase

import regex

from inference.ethics.letters import CYRILLIC, GAP, frequency, readings
from inference.ethics.lexicon import read_list

LONGEST_WORD = 24
MOST_READINGS = 64
SHORTEST_LISTED_TYPO = 5
# A misspelt word is taken for a touchy one unless the alternative is this many times as common.
TOUCHY_PREFERENCE = 300
RARE_PER_MILLION = 0.05
SLIP_CHANCE = 1e-3
SPACE_LEFT_OUT_CHANCE = 1e-1

_SPELLED_OUT = regex.compile(r"(?<![\w'])[\w@$]([ ._*/-])[\w@$](?:\1[\w@$](?![\w']))++")
_WORD = regex.compile(rf"(?:[\w@$]|(?<=\w)(?:['!|+{GAP}]|\*++)(?=[\w@$]))++")
_NUMBER = regex.compile(r"[$]?\d+(?:[a-z]|st|nd|rd|th|am|pm)?")
_REPEAT = regex.compile(r"(.)\1+")


def respell(text: str) -> str:
    mostly_latin = len(CYRILLIC.findall(text)) * 2 < len(regex.findall(r"\p{L}", text))
    text = _SPELLED_OUT.sub(lambda match: _spelled(match[0].replace(match[1], "")), text)
    text = " ".join(_rejoined(text.replace(" | ", " ").replace("_", " ").split()))
    return _WORD.sub(lambda match: _word(match[0], mostly_latin), text).replace(GAP, " ")


def _rejoined(words: list[str]) -> list[str]:
    """Mends "dis gusting" and "ha-te"."""
    mended: list[str] = []
    for word in words:
        joined = regex.sub(r"(?<=\w)[.-](?=\w)", "", word)
        word = joined if joined in _touchy() else word
        bare = word.rstrip('.,!?"')
        if (
            mended
            and mended[-1] + bare in _touchy()
            and min(map(frequency, (mended[-1], bare))) < 5
        ):
            mended[-1] += word
        else:
            mended.append(word)
    return mended


def _spelled(letters: str) -> str:
    plain = _in_script(letters, cyrillic=bool(CYRILLIC.search(letters)))
    return letters if letters.isdigit() else _split(plain)[1] or plain


@lru_cache(16384)
def _word(word: str, mostly_latin: bool) -> str:
    if len(word) > LONGEST_WORD * 4 or _NUMBER.fullmatch(word):
        return word
    if GAP in word:
        whole = _word(word.replace(GAP, ""), mostly_latin)
        parts = (_word(part, mostly_latin) for part in word.split(GAP))
        return whole if _chance(whole) else " ".join(parts)
    if word.isascii() and (_chance(word) or word in _listed() or _chance(word.removesuffix("'s"))):
        return word
    if CYRILLIC.search(word) and not mostly_latin:
        return regex.sub(r"(.)\1{2,}", r"\1", _in_script(word, cyrillic=True))
    options = [ascii_lowercase if c == "*" else regex.findall("[a-z']", readings(c)) for c in word]
    if not all(options):
        return _in_script(word, cyrillic=bool(CYRILLIC.search(word)))
    if not (word.isascii() and word.isalpha()):
        best = max(map("".join, islice(product(*options), MOST_READINGS)), key=_chance)
        if _chance(best) or "*" in word:
            return best if _chance(best) else word
        word = "".join(letters[0] for letters in options)
    return _corrected(word)


def _corrected(word: str) -> str:
    if not 3 <= len(word) <= LONGEST_WORD:
        return _split(word)[1] or word
    cuts = [(word[:i], word[i:]) for i in range(len(word) + 1)]
    slips = [a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1]
    slips += [a + letter + b for a, b in cuts[1:] for letter in ascii_lowercase + "'"]
    slips += [_REPEAT.sub(r"\1", word), _REPEAT.sub(r"\1\1", word)]
    doubled = slips[-1]
    slips += [doubled[: m.start()] + doubled[m.start() + 1 :] for m in _REPEAT.finditer(doubled)]
    best = max((s for s in slips if s in _listed() or _is_likely(s)), key=_chance, default="")
    log_chance, spaced = _split(word)
    if _chance(best) and math.log(_chance(best) * SLIP_CHANCE) > log_chance:
        return best
    return spaced or word


def _split(letters: str) -> tuple[float, str]:
    """The likeliest reading as a row of words, and its log chance. It makes no listed word."""
    best = [(0.0, 0)]
    for end in range(1, len(letters) + 1):
        options = [(-math.inf, 0)]
        for start in range(max(0, end - LONGEST_WORD), end):
            piece = letters[start:end]
            if piece not in _listed() and _is_likely(piece):
                step = math.log(_chance(piece) * SPACE_LEFT_OUT_CHANCE)
                options.append((best[start][0] + step, start))
        best.append(max(options))
    words, end = [], len(letters)
    while end and best[-1][0] > -math.inf:
        words.append(letters[best[end][1] : end])
        end = best[end][1]
    return best[-1][0], " ".join(reversed(words))


def _in_script(word: str, cyrillic: bool) -> str:
    script = CYRILLIC if cyrillic else regex.compile("[a-z]")
    return "".join(next(filter(script.match, readings(c)), c) for c in word)


def _is_likely(word: str) -> bool:
    """Names and slang are left alone unless they mend into something this ordinary."""
    if len(word) == 1:
        return word in "aiя"
    return word in _touchy() or frequency(word) > (200 if len(word) < 4 else 10)


def _chance(word: str) -> float:
    if word in _listed():
        return RARE_PER_MILLION / 1e6 if len(word) >= SHORTEST_LISTED_TYPO else 0
    if word in _touchy():
        return min(max(frequency(word), 1) * TOUCHY_PREFERENCE, 2e4) / 1e6
    return frequency(word) / 1e6


@cache
def _touchy() -> frozenset[str]:
    """The words for groups, insults and violence that the training sentences are built from."""
    slots = (files(__package__) / "sentences" / "en" / "slots.txt").read_text("utf-8")
    sections = regex.findall(r"\[(?:g|a|m|bad|vermin|hate|contempt|kill|killed)\]([^[]*)", slots)
    return frozenset(regex.findall(r"[a-z]{3,}", " ".join(sections)))


@cache
def _listed() -> frozenset[str]:
    return frozenset(form.strip("*") for form, reason in read_list("en.txt") if reason)
