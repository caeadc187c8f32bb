"""A chat's own meanings for emoji, which `/settings` changes."""

import regex

from bot.emoji import GROAN, LAUGH, NEITHER, TABLE, fold
from bot.events import Request
from inference.errors import BadInput

MAX_EMOJI = 50
VERBS = {"laugh": LAUGH, "groan": GROAN, "ignore": NEITHER}
EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}\u20e3]")


def with_emoji(own: dict[str, int], request: Request) -> dict[str, int]:
    verb, text = request.text.replace(",", " ").split(maxsplit=1)
    meaning, named = VERBS[verb.lower()], []
    for shown, custom in request.custom_emoji:
        text = text.replace(shown, " ", 1)
        named.append(custom)
    typed = regex.findall(r"(?!\s)\X", text)
    if not all(map(EMOJI.search, typed)):
        raise BadInput(f"Give the emoji themselves, like this: /settings {verb.lower()} 🦆 🧀")
    changed = own | dict.fromkeys([*named, *map(fold, typed)], meaning)
    changed = {
        emoji: value for emoji, value in changed.items() if value != TABLE.get(emoji, NEITHER)
    }
    if len(changed) > MAX_EMOJI or any(len(emoji) > 32 for emoji in changed):
        raise BadInput(f"A chat can define {MAX_EMOJI} emoji. Make room with /settings ignore.")
    return changed


def describe_emoji(own: dict[str, int]) -> str:
    parts = []
    for verb, meaning in VERBS.items():
        listed = [emoji for emoji, value in own.items() if value == meaning]
        shown = [emoji for emoji in listed if not emoji.startswith("custom:")]
        if custom := len(listed) - len(shown):
            shown.append(f"{custom} custom")
        if shown:
            parts.append(f"{verb} {' '.join(shown)}")
    return ", ".join(parts) or "none"
