"""`/settings`: a panel of buttons, each of which can also be typed."""

import textwrap
import unicodedata
from dataclasses import replace

from bot.adapter import Button, Reply
from bot.days import next_monday_noon
from bot.events import Request
from bot.features.own_emoji import VERBS, describe_emoji, with_emoji
from bot.storage.chats import ChatSettings
from bot.turn import Turn
from inference.errors import BadInput
from inference.orders import Level, Rules

MAX_WORDS, MAX_WORD_CHARS = 200, 40
USAGE = """\
/settings auto on, or auto off
/settings weekly on, or weekly off
/settings consent on, or consent off
/settings strict, or relaxed
/settings block word, word
/settings allow word, word
/settings forget word, word
/settings words
/settings laugh 🦆, or groan 🦆, or ignore 🦆"""
LEVELS = {
    Level.STRICT: "strict (no swearing)",
    Level.RELAXED: "relaxed (mild swearing in members' captions; never hate)",
}


async def settings(turn: Turn) -> None:
    request, chats = turn.request, turn.store.chats
    words = request.text.lower().replace(",", " ").split()
    if words == ["words"]:
        return await _show_words(turn)
    before = chats.settings(request.chat)
    current = _changed(before, words, request)
    with turn.store.db.atomic():
        chats.save(request.chat, current)
        if redefined := {emoji for emoji, _ in before.emoji.items() ^ current.emoji.items()}:
            turn.store.feedback.reinterpret(request.chat, redefined)
    panel = await _panel(turn, current)
    if request.pressed:
        await turn.adapter.redraw(request, panel)
        await turn.say("Saved.")
    else:
        await turn.adapter.say(request, panel)


def _changed(current: ChatSettings, words: list[str], request: Request) -> ChatSettings:
    match words:
        case []:
            return current
        case ["auto", "on" | "off" as state]:
            return replace(current, automatic=state == "on")
        case ["weekly", "on" | "off" as state]:
            return replace(current, weekly_at=next_monday_noon() if state == "on" else None)
        case ["consent", "on" | "off" as state]:
            return replace(current, need_consent=state == "on")
        case [verb, _, *_] if verb in VERBS:
            return replace(current, emoji=with_emoji(current.emoji, request))
        case ["strict" | "relaxed" as level]:
            return replace(current, rules=replace(current.rules, level=Level(level)))
        case ["block" | "allow" | "forget" as verb, *listed] if listed:
            return replace(current, rules=_with_words(current.rules, verb, frozenset(listed)))
    raise BadInput(f"I didn't understand that. You can type:\n{USAGE}")


def _with_words(rules: Rules, verb: str, words: frozenset[str]) -> Rules:
    if not all(map(_is_word, words)):
        raise BadInput(f"Give plain words of up to {MAX_WORD_CHARS} letters, with commas between.")
    blocked = rules.blocked_words | words if verb == "block" else rules.blocked_words - words
    allowed = rules.allowed_words | words if verb == "allow" else rules.allowed_words - words
    if len(blocked | allowed) > MAX_WORDS:
        raise BadInput(f"A chat can list {MAX_WORDS} words. Make room with /settings forget.")
    return replace(rules, blocked_words=blocked, allowed_words=allowed)


def _is_word(word: str) -> bool:
    """Letters, marks and digits only, so that no platform makes a link or a mention of it."""
    kinds = {unicodedata.category(letter)[0] for letter in word if letter not in "'’-"}
    return len(word) <= MAX_WORD_CHARS and bool(kinds) and kinds <= set("LMN")


async def _panel(turn: Turn, current: ChatSettings) -> Reply:
    request, rules = turn.request, current.rules
    lines, buttons = ["Settings for this chat"], []
    if not request.chat.private:
        state, other = ("on", "off") if current.automatic else ("off", "on")
        lines.append(f"Automatic memes: {state}")
        buttons.append(Button(f"Turn automatic memes {other}", "settings", f"auto {other}"))
        if current.automatic and (obstacle := await turn.adapter.photo_obstacle(request)):
            lines.append(f"⚠️ {obstacle}")
    state, other = ("on", "off") if current.weekly_at else ("off", "on")
    lines.append(f"Meme of the week: {state}")
    buttons.append(Button(f"Turn meme of the week {other}", "settings", f"weekly {other}"))
    lines.append(
        f"Learn from: {'only those who sent /countme' if turn.needs_consent else 'all votes'}"
    )
    if not turn.services.settings.need_consent:  # the operator's word is final
        label, other = ("all votes", "off") if current.need_consent else ("those who agree", "on")
        buttons.append(Button(f"Learn from {label}", "settings", f"consent {other}"))
    level = Level.RELAXED if rules.level is Level.STRICT else Level.STRICT
    buttons += [
        Button(f"Make the filter {level}", "settings", level),
        Button("Show the words", "settings", "words"),
    ]
    lines += [
        f"Filter: {LEVELS[rules.level]}",
        f"Words: {len(rules.blocked_words)} blocked, {len(rules.allowed_words)} allowed",
        f"Own emoji: {describe_emoji(current.emoji)}",
        f"\nYou can also type:\n{USAGE}",
    ]
    return Reply("\n".join(lines), tuple((button,) for button in buttons))


async def _show_words(turn: Turn) -> None:
    """Never in the group: the lists hold just what it should not read."""
    lists = {"Blocked": turn.rules.blocked_words, "Allowed": turn.rules.allowed_words}
    text = "\n".join(
        f"{name}: {', '.join(sorted(words)) or 'none'}" for name, words in lists.items()
    )
    for part in textwrap.wrap(text, turn.limits.text_chars, replace_whitespace=False):
        if not await turn.adapter.whisper(turn.request, part):
            raise BadInput("I only show the words in private. Message me once, then ask again.")
