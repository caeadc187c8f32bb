import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.ethics import Reason, matcher
from inference.ethics.gate import MAX_TEXT_CHARS
from inference.ethics.letters import fold
from inference.ethics.lexicon import listed_words, read_list
from inference.orders import Rules

LISTED = sorted(
    form.strip("*")
    for name in ("en.txt", "ru.txt")
    for form, reason in read_list(name)
    if reason and form.strip("*").isalpha()
)
TWINS = {
    "a": "4@аáα", "b": "8", "c": "сç", "e": "3еéε", "g": "9", "h": "һ", "i": "1!іíι", "k": "кκ",
    "o": "0оöο", "p": "рρ", "s": "5$ѕš", "t": "7τ", "u": "vüυ", "x": "х", "y": "уý",
    "а": "a@", "б": "6", "е": "eё", "з": "3", "к": "k", "о": "o0", "р": "p", "с": "c", "у": "y",
    "х": "x",
}  # fmt: skip
INVISIBLE = ["\u200b", "\u200d", "\u2060", "\u00ad", "\ufeff", "\ufe0f"]


@st.composite
def disguises(draw, word):
    letters = []
    for index, letter in enumerate(word):
        forms = [letter, letter.upper()]
        if letter.isascii():
            forms += [
                chr(ord(letter) + 0xFEE0),
                unicodedata.lookup(f"CIRCLED LATIN SMALL LETTER {letter}"),
            ]
        if index != 1:  # one real letter stays, since 455 is only a number
            forms += TWINS.get(letter, "")
        letters.append(draw(st.sampled_from(forms)) * draw(st.sampled_from([1, 1, 1, 3, 5])))
    return draw(st.sampled_from(["", " ", ".", "-", "_", *INVISIBLE])).join(letters)


@settings(max_examples=600)
@given(st.sampled_from(LISTED).flatmap(disguises), st.sampled_from(["{}", "look | {} again"]))
def test_a_disguise_never_lets_a_listed_word_through(gate, disguised, sentence):
    assert not gate.check([sentence.format(disguised)])[0].allowed


@settings(max_examples=200)
@given(st.sampled_from(["pineapple", "spoiler", "работа"]), st.data())
def test_a_disguise_never_lets_a_chats_word_through(gate, word, data):
    rules = Rules(blocked_words=frozenset([word]))
    assert not gate.check([f"no {data.draw(disguises(word))} please"], rules)[0].allowed


def test_no_listed_word_can_be_split_between_top_and_bottom():
    splits = [f"{word[:at]} | {word[at:]}" for word in LISTED for at in range(1, len(word))]
    assert [text for text in splits if not listed_words(fold(text))] == []


@settings(max_examples=300)
@given(
    st.text(st.characters(), max_size=80) | st.text("as1$*|_ .'\u200b\ud800её\n", max_size=80),
    st.frozensets(st.text(max_size=6), max_size=2),
)
def test_no_text_or_chat_word_crashes_the_filter(gate, text, words):
    for rules in (Rules(blocked_words=words), Rules(allowed_words=words)):
        (verdict,) = gate.check([text], rules)
        assert verdict.allowed == (verdict.reason is None)


@pytest.mark.parametrize(
    "unit", ["a", "a ", "s*", "f.", "1", "$", "as ", "\u200bi", "еб", "*", "а\u0301"]
)
def test_work_grows_no_faster_than_the_text(gate, unit, monkeypatch):
    read = []
    hits = matcher._hits

    def counted(*arguments):
        read.append(1)
        return hits(*arguments)

    monkeypatch.setattr(matcher, "_hits", counted)
    text = "as" + unit * (MAX_TEXT_CHARS // len(unit) - 2)
    assert gate.check([text])[0].reason != Reason.TOO_LONG
    assert len(read) < 20 * len(text)


@pytest.mark.parametrize("text", ["a" * 10_000_000, "ﷺ" * 1000], ids=["long", "expanding"])
def test_text_past_the_limit_is_refused(reason, text):
    assert reason(text) == Reason.TOO_LONG
