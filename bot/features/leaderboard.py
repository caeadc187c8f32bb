"""`/top` and the meme of the week."""

from dataclasses import replace

from bot.adapter import Button, Reply
from bot.days import last_days, last_full_week, next_monday_noon
from bot.features.wording import counted, named, spoken
from bot.storage.scores import Hit
from bot.turn import Turn
from inference.errors import BadInput
from inference.orders import Caption

PLACES = ("🥇", "🥈", "🥉", "4.", "5.")
PERIODS = {"": "week", "week": "week", "all": "all", "all time": "all", "alltime": "all"}


async def top(turn: Turn) -> None:
    request, scores = turn.request, turn.store.scores
    period = PERIODS.get(request.text.lower().replace("-", " "))
    if not period:
        raise BadInput("Try /top for the last seven days, or /top all.")
    days, title = (last_days(7), "of the last seven days") if period == "week" else (None, "ever")
    hits = scores.best_memes(request.chat, days, len(PLACES))
    people = scores.best_people(request.chat, days, len(PLACES))

    lines = [f"The best memes {title}"]
    lines += [f"{place} {_describe(hit)}" for place, hit in zip(PLACES, hits, strict=False)]
    if not hits:
        lines.append("None has got a laugh yet. Send me a picture, and vote!")
    if people:
        lines.append("\nThe funniest people")
    for place, (name, laughs) in zip(PLACES, people, strict=False):
        lines.append(f"{place} {named(name)}: {counted(laughs, 'laugh')}")
    shows = tuple(
        Button(f"Show {number}", "show", str(hit.post)) for number, hit in enumerate(hits, start=1)
    )
    other = Button("All time", "top", "all") if days else Button("Last seven days", "top", "week")
    reply = Reply("\n".join(lines), tuple(filter(None, [shows, (other,)])))
    await (turn.adapter.redraw if request.pressed else turn.adapter.post)(request, reply)


async def show(turn: Turn) -> None:
    """By pointing at it, since the bot keeps no pictures."""
    if not (message := turn.required_subject().message):
        raise BadInput("I can't find that meme's message any more.")
    await turn.adapter.say(turn.request, Reply("Here it is.", about=message))


async def meme_of_the_week(turn: Turn) -> None:
    chat, store = turn.request.chat, turn.store
    if not store.chats.is_weekly_due(chat):
        return
    store.chats.save(chat, replace(store.chats.settings(chat), weekly_at=next_monday_noon()))
    for hit in store.scores.best_memes(chat, last_full_week(), 1):
        post = store.posts.by_id(chat, str(hit.post))
        reply = Reply(
            f"🏆 The meme of the week: {_describe(hit)}", about=post.message if post else None
        )
        await turn.adapter.post(turn.request, reply)


def _describe(hit: Hit) -> str:
    if hit.caption:
        what = f"“{spoken(Caption.parse(hit.caption))}”"
    else:
        what = f"{named(hit.name)}'s own caption" if hit.name else "A member's own caption"
    return f"{what} (+{hit.laughs}" + f"/−{hit.groans}" * bool(hit.groans) + ")"
