"""How a poll or a battle begins: a picture, the bot's captions and a clock."""

import re
from dataclasses import replace

from bot.adapter import Button, Reply
from bot.features.ballots import closing_button, numbered, open_ballot
from bot.features.memes import order_for
from bot.features.wishes import Wish, read_wish
from bot.features.wording import duration
from bot.storage.games import Game
from bot.turn import Turn
from bot.worker import Maker
from inference.errors import BadInput, Refused
from inference.orders import Caption, Choice, Meme, Style

POLL_CAPTIONS = 4
GAMES_AT_ONCE = 3
DEFAULT_MINUTES = 5
MAX_MINUTES = 8 * 60  # two stages must end before Discord's link to the picture expires
LENGTH = re.compile(r"([0-9]{1,6})\s*(?:m|mins?|minutes?|(h|hours?))?(?:\s+|$)", re.I)


async def poll(turn: Turn) -> None:
    game, cover = await _begin(turn, "poll", POLL_CAPTIONS, "Pick my caption")
    # Listed here in full, for Discord's polls cut an answer at 55 characters.
    captions = "\n".join(numbered(game, turn.store.games.entries(game)))
    text = f"Which caption is funniest? I'll post the winner in {duration(game.seconds)}."
    await _show(turn, game, cover, f"{text}\n\n{captions}", closing_button(game, game.stage))
    await open_ballot(turn, game)


async def battle(turn: Turn) -> None:
    if turn.request.chat.private and not turn.limits.players:
        raise BadInput("A battle needs a crowd. Add me to a group, or try /poll here.")
    game, cover = await _begin(turn, "battle", 1, "Caption this!")
    text = (
        f"⚔️ Caption battle! You have {duration(game.seconds)} to beat my caption, and then "
        "everyone votes. Entries are secret, and only the winner is named."
    )
    enter = Button("✍️ Enter a caption", "enter", str(game.id))
    await _show(turn, game, cover, text, enter, closing_button(game, game.stage))


async def _begin(turn: Turn, kind: str, captions: int, title: str) -> tuple[Game, Meme]:
    request, store = turn.request, turn.store
    seconds, wish = _read_terms(kind, request.text)
    if len(store.games.running_in(request.chat)) >= GAMES_AT_ONCE:
        raise BadInput(f"There are {GAMES_AT_ONCE} games open here already. Finish one first.")
    picture = turn.pictures()[0]
    order = await order_for(turn, picture, wish)

    def write(maker: Maker) -> tuple[list[Choice], Meme]:
        cover = replace(order, caption=Caption(title), style=Style.BAR)
        return maker.captions(order, captions), maker.make(cover)

    choices, cover = await turn.services.worker.run(write)
    if len(choices) < min(captions, 2):
        raise Refused("I have too few captions for a poll on this picture. Try /meme.")
    with store.db.atomic():
        game = store.games.start(kind, request, store.members.person(request), picture, seconds)
        for choice in choices:
            post = store.posts.add_entry(request.chat, request.thread, choice)
            store.games.enter(game, post, choice.caption)
    return game, cover


def _read_terms(kind: str, text: str) -> tuple[int, Wish]:
    minutes = DEFAULT_MINUTES
    if length := LENGTH.match(text):
        minutes, text = int(length[1]) * (60 if length[2] else 1), text[length.end() :]
    wish = read_wish(text)
    if wish.caption or wish.style is not Style.AUTO:
        raise BadInput(f"Try /{kind}, /{kind} 10 minutes, or /{kind} 2 hours about mondays.")
    if not 1 <= minutes <= MAX_MINUTES:
        raise BadInput(f"Choose a time from 1 minute to {duration(MAX_MINUTES * 60)}.")
    return minutes * 60, wish


async def _show(turn: Turn, game: Game, cover: Meme, text: str, *buttons: Button) -> None:
    card = Reply(text, (buttons,), cover.file, cover.alt_text)
    try:
        turn.store.games.change(game, card=await turn.adapter.post(turn.request, card))
    except Exception:
        turn.store.games.end(game, winner=None)
        raise
