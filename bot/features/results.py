"""Moves a game on when its time is up, or when its starter or an admin says so.

Every step can be repeated, so a game that was interrupted is simply advanced again.
"""

import time
from dataclasses import replace

from bot.adapter import Reply
from bot.downloads import Interrupted
from bot.events import Attachment, MessageRef
from bot.features.ballots import close_native_poll, open_ballot
from bot.features.memes import order_for
from bot.features.votes import meme_buttons
from bot.features.wishes import Wish
from bot.features.wording import counted, named, spoken
from bot.storage.games import Entry, Game, Stage
from bot.turn import Turn
from inference.errors import BadInput, Refused


async def game_to_advance(turn: Turn) -> Game:
    request, games = turn.request, turn.store.games
    game_id, _, stage = request.text.partition(" ")
    game = games.by_id(request.chat, game_id)
    if not game or game.stage not in (stage, Stage.COUNTING):
        raise BadInput("That game has moved on.")
    if time.time() < game.deadline and not await _may_hurry(turn, game):
        raise BadInput("Only whoever started this game, or an admin, can cut it short.")
    return game


async def advance(turn: Turn) -> None:
    request, games = turn.request, turn.store.games
    game = await game_to_advance(turn)  # again, for another press may have been ahead in the queue
    has_rivals = len(games.entries(game)) > 1
    opening = game.stage != Stage.COUNTING and has_rivals and not game.ballot
    games.change(
        game,
        stage=Stage.VOTING if opening else Stage.COUNTING,
        deadline=min(game.deadline, int(time.time())),
    )
    if opening:
        await open_ballot(turn, game)
    else:
        await close_native_poll(turn, game)
        await _announce(turn, game)
    spent = [game.card] if opening else [game.card, None if game.poll else game.ballot]
    for message in filter(None, spent):
        await turn.adapter.remove_buttons(request, MessageRef(message, game.thread))


async def _may_hurry(turn: Turn, game: Game) -> bool:
    """Not the clock: its request may be from before the stage got its deadline."""
    if turn.request.scheduled:
        return False
    started_it = game.starter and game.starter == turn.store.members.person(turn.request)
    return bool(started_it) or await turn.adapter.is_admin(turn.request)


async def _announce(turn: Turn, game: Game) -> None:
    store = turn.store
    entries = store.games.entries(game)
    if not entries:
        return
    winner = max(entries, key=_rank)
    reply = await _render(turn, game, winner)
    if winner.post not in {entry.post for entry in store.games.entries(game)}:
        return await _announce(turn, game)  # its author asked to be forgotten meanwhile
    # Ended first: a send that times out may have arrived, and must not be repeated.
    store.games.end(game, winner if reply else None)
    if not reply:
        await turn.adapter.post(
            turn.request, Reply("The winner no longer passes this chat's filter.")
        )
        return
    reply = replace(
        reply,
        text=f"{_verdict(game, entries, winner)}\n{reply.text}".strip(),
        buttons=meme_buttons(winner.post, store.ledger.tally(winner.post)),
    )
    store.posts.confirm(winner.post, await turn.adapter.post(turn.request, reply))


def _rank(entry: Entry) -> tuple[int, bool, int]:
    """A tie goes to a member and then to the earlier entry. With no votes, the bot wins."""
    return entry.votes, bool(entry.author and entry.votes), -entry.post


async def _render(turn: Turn, game: Game, winner: Entry) -> Reply | None:
    try:
        order = await order_for(turn, Attachment(game.picture), Wish(winner.caption))
        meme = await turn.services.worker.run(lambda maker: maker.make(order))
    except Refused:
        return None
    except Interrupted:
        raise  # worth another try
    except BadInput:
        return Reply(f"“{spoken(winner.caption)}”\nI can't put it on the picture any more.")
    return Reply(file=meme.file, alt_text=meme.alt_text)


def _verdict(game: Game, entries: list[Entry], winner: Entry) -> str:
    total = sum(entry.votes for entry in entries)
    if len(entries) == 1:
        return "Nobody took me on, so here is mine."
    if not total:
        return "Nobody voted, so here is my own favourite."
    score = f"with {winner.votes} of {counted(total, 'vote')}"
    if sum(entry.votes == winner.votes for entry in entries) > 1:
        score += ", on a tie-break"
    if game.kind == "poll":
        return f"🏆 The winner, {score}."
    if not winner.author:
        return f"🤖 I win, {score}. Rematch?"
    mine = next(number for number, entry in enumerate(entries, start=1) if not entry.author)
    return f"🏆 {named(winner.name)} wins, {score}! Mine was number {mine}."
