"""Hands each of a platform's events to its feature. This is the only error boundary."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress

from bot.adapter import Adapter
from bot.chores import due_requests, read_back_reactions
from bot.events import Chat, ChatGone, ChatMoved, Connected, Event, PollVote, Request, Servers, Tick
from bot.features import BUTTONS, COMMANDS, SCHEDULED, Feature, ballots, votes
from bot.turn import Services, Turn
from bot.worker import Busy
from inference.errors import BadInput, MemebotError, Refused, Unavailable

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, adapter: Adapter, services: Services) -> None:
        self._adapter = adapter
        self._services = services
        self._tasks: set[asyncio.Task[None]] = set()
        self._slow: dict[asyncio.Task[object] | None, Chat] = {}
        self._draining = False
        self._connected = False
        self._catching_up: asyncio.Task[object] | None = None

    def submit(self, event: Event) -> asyncio.Task[None]:
        task = asyncio.create_task(self._handle(event, self._draining))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def drain(self) -> None:
        self._draining = True
        if self._catching_up:  # the next start does it again
            self._catching_up.cancel()
        while self._tasks:
            await asyncio.wait(self._tasks)

    async def _handle(self, event: Event, draining: bool) -> None:
        store = self._services.store
        try:
            match event:
                case Request():
                    await self._answer(Turn(event, self._adapter, self._services), draining)
                case ChatMoved():
                    store.chats.move(event.chat, event.to)
                case ChatGone():
                    self._abandon(lambda chat: chat == event.chat)
                    store.eraser.forget_chat(event.chat)
                case Servers():
                    left = store.eraser.keep_only(event)
                    self._abandon(lambda chat: chat.id.partition("/")[0] in left)
                case PollVote():
                    ballots.record_poll_vote(store, event)
                case Connected():
                    self._connected = True
                    if event.missed_reactions and not self._draining:
                        await self._catch_up()
                case Tick():
                    self._start_what_is_due()
                case _:
                    votes.record_reaction(self._services, event)
        except Exception:
            log.exception("Could not handle a %s on %s", type(event).__name__, self._adapter.name)

    def _abandon(self, is_gone: Callable[[Chat], bool]) -> None:
        """A meme that was finished after its chat's deletion would be stored for good."""
        for task, chat in self._slow.items():
            if task and is_gone(chat):
                task.cancel()

    async def _catch_up(self) -> None:
        if self._catching_up:
            self._catching_up.cancel()
        self._catching_up = asyncio.current_task()
        with suppress(asyncio.CancelledError):
            await read_back_reactions(self._adapter, self._services)

    def _start_what_is_due(self) -> None:
        store = self._services.store
        if self._connected and self._adapter.sends_unasked and not self._draining:
            for request in due_requests(store, self._adapter.platform):
                self.submit(request)

    async def _answer(self, turn: Turn, draining: bool) -> None:
        try:
            if (feature := _feature_for(turn)) and turn.store.deliveries.claim(turn.request):
                turn.store.members.note_private_chat(turn.request)
                await self._run(feature, turn, draining)
                if turn.request.chat.private and not turn.request.pressed:
                    await SCHEDULED["weekly"].run(turn)
        except Exception as error:
            text = _apology(error)
            if turn.request.addressed:  # nobody waits for an automatic meme
                await (turn.say_privately if isinstance(error, Refused) else turn.say)(text)

    async def _run(self, feature: Feature, turn: Turn, draining: bool) -> None:
        request = turn.request
        if feature.check:
            await feature.check(turn)
        async with AsyncExitStack() as stack:
            if feature.slow and draining:
                raise Busy("I'm restarting. Please try again in a minute.")
            if feature.slow:
                lock = stack.enter_context(self._services.worker.place(request.chat))
                self._slow[asyncio.current_task()] = request.chat
                stack.callback(self._slow.pop, asyncio.current_task())
            if request.addressed and not feature.asks:
                await self._adapter.acknowledge(request, feature.slow, feature.public)
            if feature.operator and not turn.is_operator:
                raise BadInput(
                    "Only whoever runs me can do that. If that is you, ask in a private chat."
                    if not request.chat.private
                    else "Only whoever runs me can do that. If that is you, add "
                    f"{request.chat.platform}:{request.member} to my list of operators."
                )
            if feature.admin and not await self._adapter.is_admin(request):
                raise BadInput("Only this chat's admins can do that.")
            if feature.slow:
                await stack.enter_async_context(lock)
            await feature.run(turn)


def _feature_for(turn: Turn) -> Feature | None:
    request = turn.request
    if request.scheduled:
        return SCHEDULED[request.command]
    if not request.addressed:
        return COMMANDS["meme"] if turn.store.chats.settings(request.chat).automatic else None
    if request.pressed:
        if request.command not in BUTTONS:
            raise BadInput("That button doesn't work any more.")
        return BUTTONS[request.command]
    is_plain_text = request.chat.private and not (request.command or request.pictures)
    if is_plain_text and turn.store.games.seat_of(request):
        return BUTTONS["entry"]
    # In a group, an unknown command is probably meant for another bot.
    unknown = COMMANDS["help"] if request.chat.private else None
    return COMMANDS.get(request.command or "meme", unknown)


def _apology(error: Exception) -> str:
    """Log what the operator must know, and return what the member may."""
    if isinstance(error, Unavailable):
        log.error("%s", error)
        return "I can't make memes right now. Whoever runs me will find the reason in my log."
    if isinstance(error, MemebotError):
        return str(error)
    log.error("A request failed", exc_info=error)
    return "Something went wrong on my side. Please try again."
