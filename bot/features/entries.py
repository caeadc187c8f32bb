"""Entering a battle. The caption travels by a way that the rest of the chat cannot see."""

from bot.adapter import Question
from bot.features.privacy import require_counted
from bot.storage.games import Game, Stage
from bot.turn import Turn
from inference.errors import BadInput, Refused
from inference.orders import Caption, Choice, Origin

MAX_ENTRIES, MAX_ENTRY_CHARS = 15, 120  # so that a ballot fits in one message
QUESTION = Question("Your secret caption", "top | bottom", "entry", MAX_ENTRY_CHARS)


async def enter(turn: Turn) -> None:
    game = _still_open(turn.store.games.by_id(turn.request.chat, turn.request.text))
    require_counted(turn)
    if turn.limits.asks_in_private:
        turn.store.games.seat(game, turn.request)
    await turn.adapter.ask(turn.request, QUESTION)


async def prompt(turn: Turn) -> None:
    """The member has come to a private chat to enter."""
    _seated_game(turn)
    await turn.say("Send me your caption for the battle, like this: top text | bottom text")


async def take_entry(turn: Turn) -> None:
    request, store = turn.request, turn.store
    if request.pressed:
        game = _still_open(store.games.by_card(request.chat, request.subject))
    else:
        game = _seated_game(turn)
    caption = Caption.parse(" ".join(request.text.split()))
    if not 0 < len(caption.text) <= MAX_ENTRY_CHARS:
        raise BadInput(f"An entry has 1 to {MAX_ENTRY_CHARS} characters. Please try again.")
    if store.posts.is_retired(game.chat, caption):
        raise Refused("An admin has retired that caption in this chat.")
    rules = store.chats.settings(game.chat).rules
    with turn.services.worker.place(request.chat):
        await turn.services.worker.run(lambda maker: maker.gate.require(caption.line, rules))

    # Much can have happened while the filter ran.
    _still_open(store.games.by_id(game.chat, str(game.id)))
    author = require_counted(turn)
    entries = store.games.entries(game)
    earlier = next((entry for entry in entries if entry.author == author), None)
    if not earlier and len(entries) >= MAX_ENTRIES:
        store.games.unseat(request)
        raise BadInput("This battle is full. You can still vote.")
    with store.db.atomic():
        if earlier:
            store.games.withdraw(earlier)
        choice = Choice(caption, Origin.MEMBER)
        post = store.posts.add_entry(game.chat, game.thread, choice, author)
        store.games.enter(game, post, caption, request.name or None)
        store.games.unseat(request)
    done = "I've replaced your entry." if earlier else "You're in!"
    await turn.say(f"{done} To change it, press “Enter a caption” again.")


def _seated_game(turn: Turn) -> Game:
    game = turn.store.games.seat_of(turn.request)
    if not game or game.stage != Stage.ENTERING:
        turn.store.games.unseat(turn.request)
    return _still_open(game)


def _still_open(game: Game | None) -> Game:
    if not game or game.stage != Stage.ENTERING:
        raise BadInput("That battle takes no more entries.")
    return game
