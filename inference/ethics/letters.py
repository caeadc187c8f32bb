"""What a reader sees in a text, whatever code points it is written in."""

import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import regex

if TYPE_CHECKING:
    from spellchecker import SpellChecker

# Stands for anything invisible, which may hide inside a word or between two.
GAP = "\u200b"
CYRILLIC = regex.compile(r"[а-яё]")

LEET = {
    "0": "oо", "1": "il", "2": "z", "3": "eзе", "4": "aча", "5": "s", "6": "gbб", "7": "t",
    "8": "bв", "9": "gя", "@": "aа", "$": "s", "!": "i", "|": "il", "+": "t", "(": "c", "<": "c",
    "€": "eе", "£": "le", "¢": "c", "¡": "i", "¥": "y", "§": "s", "×": "xх",
}  # fmt: skip
# Each pair looks alike in one case or the other, and memes are set in capitals.
LATIN_TWINS = dict(zip("авеикмнопрстухьгіјѕԁһԛԝү", "abeukmhonpctyxbrijsdhqwy", strict=True))
CYRILLIC_TWINS = {latin: cyrillic for cyrillic, latin in reversed(LATIN_TWINS.items())}
GREEK_TWINS = {"η": "nh", "ν": "vn", "μ": "um", "υ": "uy", "ρ": "p", "χ": "x", "ς": "cs", "ω": "w"}
STAND_INS = {"v": "u", "l": "i", "i": "l", "й": "и", "ъ": "ь", "ь": "ъ", "і": "и", "є": "е"}

_INVISIBLE = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cs}\p{Cc}\u2800--\s]+", regex.V1
)
_MARKS = regex.compile(r"(?<!и)\p{M}|(?!\u0306)\p{M}")
_LONG_RUN = regex.compile(r"(\D)\1{8,}")
_EMPHASIS = regex.compile(r"(?<![\w*])(\*{1,3})(\w[^*]{0,80}(?<=\S))\1(?![\w*])")
_SPELLED_OUT = regex.compile(
    rf"(?<![\w'])\w([ ._/-])\w(?:\1\w)++(?![\w'])|(?<!\w)\w++(?:{GAP}\w++)++"
)


def fold(text: str) -> str:
    """Lower case without accents or styling. Ordinary words that were spelled out are joined."""
    if not (text.isascii() and text.isprintable()):
        text = "".join(map(_unstyled, _INVISIBLE.sub(GAP, text)))
        text = unicodedata.normalize("NFC", _MARKS.sub("", text.lower()))
    text = _LONG_RUN.sub(r"\1" * 8, " ".join(text.lower().split()))
    text = _EMPHASIS.sub(r"\2", text)
    return _SPELLED_OUT.sub(_joined_if_a_word, text)


@lru_cache(4096)
def readings(character: str) -> str:
    """The Latin and Cyrillic letters that a character of folded text can stand for."""
    letters = character + LEET.get(character, "") + STAND_INS.get(character, "")
    letters += LATIN_TWINS.get(character, "") + GREEK_TWINS.get(character, "")
    if not character.isascii() and not CYRILLIC.match(character):
        letters += _foreign_readings(character)
    if not CYRILLIC.match(character):
        letters += "".join(CYRILLIC_TWINS.get(letter, "") for letter in letters)
    return "".join(dict.fromkeys(letters))


def frequency(word: str) -> float:
    """Uses in a million words of English or Russian, and zero for what is not a word."""
    counts = dictionary("ru" if CYRILLIC.match(word) else "en").word_frequency
    return counts.dictionary.get(word, 0) / counts.total_words * 1e6


@cache
def dictionary(language: str) -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker(language)


@lru_cache(4096)
def _unstyled(character: str) -> str:
    if character in "’‘ʼ´":
        return "'"
    if character == "™":  # would otherwise add two letters to the word before it
        return " "
    if "\U0001f150" <= character <= "\U0001f189" or "\U0001f1e6" <= character <= "\U0001f1ff":
        return unicodedata.name(character)[-1]  # letters in boxes, circles and flags
    return unicodedata.normalize("NFKD", character.replace("ß", "ss"))


def _foreign_readings(character: str) -> str:
    from anyascii import anyascii
    from confusable_homoglyphs.confusables import confusables_data

    if not character.isalpha():
        return ""
    twins = [
        twin["c"]
        for form in (character, character.upper())
        for twin in confusables_data.get(form, ())
    ]
    letters = (twin.lower() for twin in [*twins, anyascii(character)] if len(twin) == 1)
    return "".join(letter for letter in letters if regex.match("[a-zа-я]", letter))


def _joined_if_a_word(match: regex.Match[str]) -> str:
    joined = match[0].replace(match[1] or GAP, "")
    return joined if frequency(joined) else match[0]
