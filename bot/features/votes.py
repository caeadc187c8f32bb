"""The buttons under a meme, and the emoji reactions on it."""

from bot.adapter import Button, Reply
from bot.events import Reaction, ReactionsCleared, ReactionsSet, ReactionToggled, ReactionTotals
from bot.features.privacy import require_counted
from bot.storage.ledger import Tally
from bot.turn import Services, Turn


def meme_buttons(post: int, tally: Tally) -> tuple[tuple[Button, ...], ...]:
    def button(label: str, action: str, count: int = 0) -> Button:
        return Button(f"{label} {count}" if count else label, action, str(post))

    return (
        (
            button("😂 Funny", "funny", tally.funny),
            button("😐 Not funny", "unfunny", tally.not_funny),
            button("🎲 Another one", "another"),
        ),
        (button("Why?", "why"), button("Report", "report"), button("Remove", "remove")),
    )


async def vote(turn: Turn) -> None:
    request, post = turn.request, turn.pressed_meme()
    require_counted(turn)
    funny = request.command == "funny"
    before = turn.store.feedback.toggle_vote(post.id, request, funny)
    opinion = "funny" if funny else "not funny"
    if before is None and turn.needs_consent and not turn.store.members.has_agreed(request):
        await turn.say(f"You voted {opinion}. I learn from it only if you send /countme.")
    elif before is None:
        await turn.say(f"You voted {opinion}. Press again to take it back.")
    elif before == funny:
        await turn.say("You took your vote back.")
    else:
        await turn.say(f"You changed your vote to {opinion}.")
    await _show_counts(turn, post.id)


async def _show_counts(turn: Turn, post: int) -> None:
    """One edit at a time for a post, so a rush of votes costs few and the last one is right."""
    redrawing = turn.services.redrawing
    if post in redrawing:
        return
    redrawing.add(post)
    try:
        shown = None
        while (tally := turn.store.ledger.tally(post)) != shown:
            await turn.adapter.redraw(turn.request, Reply(buttons=meme_buttons(post, tally)))
            shown = tally
    finally:
        redrawing.discard(post)


def record_reaction(services: Services, event: Reaction) -> None:
    """Every write here is idempotent, so a redelivered event changes nothing."""
    store = services.store
    post = store.posts.by_message(event.chat, event.message)
    if not post:
        return
    if post.id in services.stirred:
        services.stirred[post.id] = True
    match event:
        case ReactionsSet():
            store.feedback.set_reactions(post.id, event)
        case ReactionToggled():
            store.feedback.toggle_reaction(post.id, event)
        case ReactionsCleared():
            store.feedback.clear_reactions(post.id, event.emoji)
        case ReactionTotals():
            store.feedback.set_totals(post.id, event.counts)
