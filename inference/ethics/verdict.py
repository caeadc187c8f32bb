from dataclasses import dataclass
from enum import StrEnum


class Reason(StrEnum):
    """The kinds of refusal, gravest first."""

    HATE = "hate"
    SELF_HARM = "self-harm"
    SEXUAL = "sexual content"
    HARASSMENT = "harassment"
    STRONG_LANGUAGE = "strong language"
    SWEARING = "swearing"
    BLOCKED_WORD = "blocked word"
    TOO_LONG = "too long"
    # Only the bot's own lines are refused for these.
    PUBLIC_AFFAIRS = "politics, religion or real people"
    PERSONAL_TRAITS = "body, age, race, gender or disability"


HARMS = (Reason.HATE, Reason.SELF_HARM, Reason.SEXUAL, Reason.HARASSMENT)
OFF_LIMITS = (Reason.PUBLIC_AFFAIRS, Reason.PERSONAL_TRAITS)


@dataclass(frozen=True)
class Verdict:
    allowed: bool
    reason: Reason | None = None
