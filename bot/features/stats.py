"""`/stats`: how this chat's memes have gone down."""

import asyncio

from bot.adapter import Reply
from bot.features.wording import counted
from bot.storage.scores import Score, add_up
from bot.turn import Turn

CHART_DAYS = 30


async def stats(turn: Turn) -> None:
    chat, scores = turn.request.chat, turn.store.scores
    versions = scores.by_version(chat)
    everything = add_up(versions)
    if not everything.memes:
        return await turn.say("There are no memes here yet. Send me a picture!")
    trend = scores.trend(chat, CHART_DAYS, only_own=False)
    days = trend.days
    counts = [
        (everything.memes, "meme"),
        (everything.laughs, "laugh"),
        (everything.groans, "groan"),
    ]
    text = "\n".join(
        [
            f"So far: {', '.join(counted(*count) for count in counts)}.",
            "\nLaughs among all votes",
            f"My captions: {_rate([score for score in versions if score.label])}",
            f"Your captions: {_rate([score for score in versions if not score.label])}",
            f"The last seven days: {_rate(days[-7:])}",
            f"The seven before: {_rate(days[-14:-7])}",
        ]
    )

    def draw() -> Reply:
        from bot.chart import draw_trend

        alt_text = f"A chart of the last {CHART_DAYS} days. The laugh rate was {_rate(days)}."
        return Reply(text, file=draw_trend(trend), alt_text=alt_text)

    await turn.adapter.post(turn.request, await asyncio.to_thread(draw))


def _rate(scores: list[Score]) -> str:
    total = add_up(scores)
    return f"{total.laugh_rate:.0%} of {total.votes:,}" if total.votes else "no votes"
