"""Discord's native polls, and reading back what members did while the bot was away."""

import math
from contextlib import suppress
from datetime import timedelta

import discord

from bot.adapter import PollResult
from bot.adapters.discord.incoming import emoji_of
from bot.events import Chat, ReactionToggled

ANSWER_UNITS = 55
MAX_VOTERS = 10_000


def build_poll(question: str, answers: list[str], seconds: int) -> discord.Poll:
    """A poll lasts whole hours, so it is given more time than it needs and ended early."""
    poll = discord.Poll(question, timedelta(hours=math.ceil(seconds / 3600)))
    for answer in answers:
        poll.add_answer(text=_shortened(answer))
    return poll


async def end_poll(partial: discord.PartialMessage) -> dict[str, PollResult]:
    """By its voters, since the counts are exact only some time after the end."""
    with suppress(discord.NotFound, discord.Forbidden):
        try:
            message = await partial.end_poll()
        except discord.HTTPException as error:
            if error.status != 400:  # which says that it has ended already
                raise
            message = await partial.fetch()
        results = {}
        for answer in message.poll.answers if message.poll else []:
            voters = frozenset([str(user.id) async for user in answer.voters(limit=MAX_VOTERS)])
            results[str(answer.id)] = PollResult(len(voters), voters)
        return results
    return {}


async def read_reactions(chat: Chat, partial: discord.PartialMessage) -> list[ReactionToggled]:
    present = []
    for reaction in (await partial.fetch()).reactions:
        emoji = emoji_of(reaction.emoji)
        for kind, count in [
            (discord.ReactionType.normal, reaction.normal_count),
            (discord.ReactionType.burst, reaction.burst_count),
        ]:
            burst = kind is discord.ReactionType.burst
            present += [
                ReactionToggled(chat, str(partial.id), str(user.id), emoji, True, burst)
                async for user in reaction.users(limit=count, type=kind)
                if not user.bot
            ]
    return present


def _shortened(answer: str) -> str:
    """In UTF-16 units, the stricter of the ways in which Discord might count."""
    units = answer.encode("utf-16-le")
    if len(units) <= 2 * ANSWER_UNITS:
        return answer
    return units[: 2 * (ANSWER_UNITS - 1)].decode("utf-16-le", "ignore").rstrip() + "…"
