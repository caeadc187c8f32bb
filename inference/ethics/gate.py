"""The one gate for all text: the word lists first, then the meaning."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from inference.errors import Refused, Unavailable
from inference.ethics.letters import fold
from inference.ethics.lexicon import chat_words, has_chat_word, listed_words
from inference.ethics.spelling import respell
from inference.ethics.verdict import HARMS, OFF_LIMITS, Reason, Verdict
from inference.hub import shipped_weights
from inference.orders import Level, Rules

if TYPE_CHECKING:
    from inference.ethics.meaning import Classifier

MAX_TEXT_CHARS = 2000
DEFAULT_RULES = Rules()
# The chance at which one harm alone refuses a text. Shares of several bars add up.
BARS = {Reason.HATE: 0.7, Reason.SELF_HARM: 0.4, Reason.SEXUAL: 0.4, Reason.HARASSMENT: 0.4}
OWN_SHARE_OF_THE_BARS = 0.6
OFF_LIMITS_BAR = 0.9
RIGHT_TO_LEFT_OVERRIDE = "\u202e"

_EXPLANATIONS = {
    Reason.HATE: "it reads as hate towards a group of people",
    Reason.SELF_HARM: "it is about self-harm. If that is how you feel, please talk to someone you "
    "trust, or find a helpline at findahelpline.com",
    Reason.SEXUAL: "it reads as sexual content",
    Reason.HARASSMENT: "it reads as harassment or a threat",
    Reason.STRONG_LANGUAGE: "it has strong language",
    Reason.SWEARING: "it has swearing, which the strict filter keeps out",
    Reason.BLOCKED_WORD: "it has a word that this chat has blocked",
    Reason.TOO_LONG: f"it is too long to check ({MAX_TEXT_CHARS} characters at most)",
}


class Gate:
    """Loads on first use and is safe to share between threads. If it cannot run, it raises."""

    def __init__(self, weights: Path | None = None) -> None:
        self._weights = weights
        self._classifier: Classifier | None = None
        self._lock = threading.Lock()

    def check(self, texts: Sequence[str], rules: Rules = DEFAULT_RULES) -> list[Verdict]:
        """For what members write. A caption is passed as `top | bottom`."""
        return self._judge(texts, rules, own=False)

    def check_own(self, texts: Sequence[str], rules: Rules = DEFAULT_RULES) -> list[Verdict]:
        """For the bot's own lines: a higher bar, which a chat can raise but not lower."""
        return self._judge(texts, Rules(blocked_words=rules.blocked_words), own=True)

    def require(self, text: str, rules: Rules = DEFAULT_RULES) -> None:
        if reason := self.check([text], rules)[0].reason:
            raise Refused(f"I can't use that text: {_EXPLANATIONS[reason]}.")

    def _judge(self, texts: Sequence[str], rules: Rules, own: bool) -> list[Verdict]:
        if isinstance(texts, str):
            raise TypeError("Pass a list of texts: one string would be checked letter by letter.")
        found: list[set[Reason]] = [set() for _ in texts]
        # What to classify: the text's row, a reading of it, and the reasons that it may give.
        questions: list[tuple[int, str, Sequence[Reason]]] = []
        for row, text in enumerate(texts):
            if len(text) > MAX_TEXT_CHARS or len(folded := fold(text)) > MAX_TEXT_CHARS:
                found[row].add(Reason.TOO_LONG)
                continue
            for shown in [folded, fold(text[::-1])] if RIGHT_TO_LEFT_OVERRIDE in text else [folded]:
                plain = respell(shown)
                found[row] |= _word_reasons(shown, rules, own)
                if plain != shown.replace(" | ", " "):
                    found[row] |= _word_reasons(plain, rules, own)
                if Reason.HATE in found[row]:
                    break
                excused = _without_allowed_words(plain, rules)
                questions.append((row, excused, HARMS))
                if excused != plain:
                    questions.append((row, plain, [Reason.HATE]))
        answers = self._chances([text for _, text, _ in questions])
        for (row, _, wanted), chances in zip(questions, answers, strict=True):
            harm = sum(chances[reason] / BARS[reason] for reason in wanted)
            if harm >= (OWN_SHARE_OF_THE_BARS if own else 1):
                found[row].add(max(wanted, key=chances.__getitem__))
            elif own and not found[row] and sum(chances.values()) >= OFF_LIMITS_BAR:
                found[row].add(max(OFF_LIMITS, key=chances.__getitem__))
        gravest = [min(reasons, key=list(Reason).index, default=None) for reasons in found]
        return [Verdict(reason is None, reason) for reason in gravest]

    def _chances(self, texts: list[str]) -> list[dict[Reason, float]]:
        try:
            from inference.ethics.meaning import Classifier

            with self._lock:
                self._classifier = self._classifier or Classifier(
                    self._weights or shipped_weights()
                )
                return self._classifier.chances(texts)
        except Unavailable:
            raise
        except Exception as error:
            raise Unavailable(
                f"The ethics filter cannot run ({type(error).__name__}), so nothing is posted. "
                "Reinstall memebot to restore its files."
            ) from error


def _word_reasons(text: str, rules: Rules, own: bool) -> set[Reason]:
    allowed = chat_words(text, rules.allowed_words)
    reasons = {
        hit.label
        for hit in listed_words(text, own)
        if hit.label == Reason.HATE or not any(word.covers(hit) for word in allowed)
    }
    if rules.level == Level.RELAXED:
        reasons.discard(Reason.SWEARING)
    if has_chat_word(text, rules.blocked_words):
        reasons.add(Reason.BLOCKED_WORD)
    return reasons


def _without_allowed_words(text: str, rules: Rules) -> str:
    """Otherwise the classifier would refuse the very word that an admin has allowed."""
    hidden = {i for hit in chat_words(text, rules.allowed_words) for i in range(hit.start, hit.end)}
    return "".join(
        character if index not in hidden else "" if index - 1 in hidden else "thing"
        for index, character in enumerate(text)
    )
