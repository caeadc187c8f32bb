"""The one gate for all text: the word lists first, then the meaning."""

from collections.abc import Sequence

from inference.errors import Refused
from inference.ethics.letters import fold
from inference.ethics.lexicon import chat_words, listed_words
from inference.ethics.verdict import Reason, Verdict
from inference.orders import Level, Rules

DEFAULT_RULES = Rules()


class Gate:
    def check(self, texts: Sequence[str], rules: Rules = DEFAULT_RULES) -> list[Verdict]:
        return [self._judge(text, rules, own=False) for text in texts]

    def check_own(self, texts: Sequence[str], rules: Rules = DEFAULT_RULES) -> list[Verdict]:
        return [self._judge(text, Rules(blocked_words=rules.blocked_words), True) for text in texts]

    def require(self, text: str, rules: Rules = DEFAULT_RULES) -> None:
        if reason := self.check([text], rules)[0].reason:
            raise Refused(f"I can't post that here ({reason}). Try other words.")

    def _judge(self, text: str, rules: Rules, own: bool) -> Verdict:
        text = fold(text)
        reasons = {hit.label for hit in listed_words(text, own)}
        if rules.level == Level.RELAXED:
            reasons.discard(Reason.SWEARING)
        allowed = chat_words(text, rules.allowed_words)
        if allowed:
            reasons = {
                hit.label
                for hit in listed_words(text, own)
                if hit.label == Reason.HATE or not any(a[:2] == hit[:2] for a in allowed)
            } & reasons
        if chat_words(text, rules.blocked_words):
            reasons.add(Reason.BLOCKED_WORD)
        reason = next((reason for reason in Reason if reason in reasons), None)
        return Verdict(reason is None, reason)
