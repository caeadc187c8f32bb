"""Voting in a game: by native poll where there is one, else by secret buttons.

A battle always uses buttons, since no native poll can refuse a vote for one's own entry.
"""

import time

from bot.adapter import Button, Reply
from bot.events import MessageRef, PollVote
from bot.features.privacy import require_counted
from bot.features.wording import duration, spoken
from bot.storage import Store
from bot.storage.games import Entry, Game, Stage
from bot.turn import Turn
from inference.errors import BadInput

QUESTION = "Which caption is funniest?"
BUTTONS_IN_A_ROW = 5


def numbered(game: Game, entries: list[Entry]) -> list[str]:
    """A battle's are in capitals, as on a meme, so that a way of typing gives nobody away."""
    lines = [f"{number}. {spoken(entry.caption)}" for number, entry in enumerate(entries, start=1)]
    return [line.upper() for line in lines] if game.kind == "battle" else lines


def closing_button(game: Game, stage: str) -> Button:
    label = "Start the vote" if stage == Stage.ENTERING else "Close the vote"
    return Button(label, "advance", f"{game.id} {stage}", due_in=game.seconds)


async def open_ballot(turn: Turn, game: Game) -> None:
    """The clock starts only once the ballot is up. Until then it is tried again."""
    request, games = turn.request, turn.store.games
    entries = games.entries(game)
    lines, poll = numbered(game, entries), None
    if game.kind == "poll" and (
        poll := await turn.adapter.open_poll(request, QUESTION, lines, game.seconds)
    ):
        ballot = poll.message
        for entry, answer in zip(entries, poll.answers, strict=True):
            games.mark(entry, answer=answer)
    else:
        ballot = await turn.adapter.post(request, _button_ballot(game, entries))
    deadline = int(time.time()) + game.seconds
    games.change(game, ballot=ballot, poll=poll and poll.id, deadline=deadline, retry_at=0)


def _button_ballot(game: Game, entries: list[Entry]) -> Reply:
    picks = [
        Button(str(number), "pick", f"{game.id} {entry.post}")
        for number, entry in enumerate(entries, start=1)
    ]
    rows = [
        tuple(picks[at : at + BUTTONS_IN_A_ROW]) for at in range(0, len(picks), BUTTONS_IN_A_ROW)
    ]
    if game.kind == "poll":
        return Reply("Which number gets your vote?", tuple(rows))
    heading = f"🗳 {QUESTION} You have {duration(game.seconds)} to vote. One of these is mine."
    text = "\n".join([heading, "", *numbered(game, entries)])
    return Reply(text, (*rows, (closing_button(game, Stage.VOTING),)))


async def pick(turn: Turn) -> None:
    request, store = turn.request, turn.store
    game_id, _, post = request.text.partition(" ")
    game = store.games.by_id(request.chat, game_id)
    if not game or game.stage != Stage.VOTING:
        raise BadInput("That vote is closed.")
    entries = store.games.entries(game)
    chosen = next((entry for entry in entries if str(entry.post) == post), None)
    if not chosen:
        raise BadInput("That entry has been withdrawn.")
    if chosen.author == require_counted(turn):
        raise BadInput("Nice try! You can't vote for your own entry.")
    voter = (request.chat.platform, request.member)
    again = store.feedback.has_picked(chosen.post, *voter)
    store.feedback.pick([entry.post for entry in entries], None if again else chosen.post, *voter)
    await turn.say(
        "You took your vote back." if again else f"You voted for “{spoken(chosen.caption)[:150]}”."
    )


def record_poll_vote(store: Store, vote: PollVote) -> None:
    game = store.games.by_poll(vote.platform, vote.poll)
    if not game:
        return
    posts = {entry.answer: entry.post for entry in store.games.entries(game)}
    if vote.added:
        store.feedback.pick(posts.values(), posts.get(vote.answer), vote.platform, vote.member)
    elif vote.answer in posts:  # only that answer: the new one may have come first
        store.feedback.pick([posts[vote.answer]], None, vote.platform, vote.member)


async def close_native_poll(turn: Turn, game: Game) -> None:
    """The platform's count decides, for it includes the votes that the bot has missed."""
    if not (game.poll and game.ballot):
        return
    results = await turn.adapter.close_poll(turn.request, MessageRef(game.ballot, game.thread))
    for entry in turn.store.games.entries(game):
        if result := results.get(entry.answer or ""):
            turn.store.games.mark(entry, final_votes=result.votes)
            if result.voters is not None:
                turn.store.feedback.replace_picks(entry.post, game.platform, result.voters)
