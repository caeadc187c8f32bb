"""What the bot does unasked: ending games, the meme of the week, and catching up."""

import uuid
from collections.abc import Iterator

from bot.adapter import Adapter
from bot.events import Chat, Request
from bot.storage import Store
from bot.turn import Services

CATCH_UP_DAYS, CATCH_UP_MEMES = 7, 300
REREADS = 3


def due_requests(store: Store, platform: str) -> Iterator[Request]:
    for game in store.games.claim_due(platform):
        yield _request(game.chat, "advance", f"{game.id} {game.stage}", game.card, game.thread)
    for chat in store.chats.groups_due_weekly(platform):
        yield _request(chat, "weekly")


def _request(
    chat: Chat, command: str, text: str = "", subject: str | None = None, thread: str | None = None
) -> Request:
    return Request(
        uuid.uuid4().hex,
        chat,
        member="",
        command=command,
        text=text,
        subject=subject,
        thread=thread,
        addressed=False,
        scheduled=True,
    )


async def read_back_reactions(adapter: Adapter, services: Services) -> None:
    """Replace what is stored for recent memes with what the platform shows now."""
    store, stirred = services.store, services.stirred
    recent = store.posts.recent(adapter.platform, CATCH_UP_DAYS, CATCH_UP_MEMES)
    for post, chat, message in recent:
        for _ in range(REREADS):  # a reaction that comes during the reading makes it stale
            stirred[post] = False
            try:
                present = await adapter.read_reactions(chat, message)
            finally:
                stale = stirred.pop(post, True)
            if present is None:
                break
            if not stale:
                store.feedback.replace_reactions(post, present)
                break
