"""The one thread that runs the models, and the bounded queue in front of it."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar
from weakref import WeakValueDictionary

from bot.events import Chat
from inference.errors import MemebotError
from inference.orders import Caption, Choice, Explanation, Meme, Order, Rules

log = logging.getLogger(__name__)
Result = TypeVar("Result")


class Gate(Protocol):
    def check(self, texts: Sequence[str], rules: Rules) -> Sequence[Any]: ...

    def require(self, text: str, rules: Rules) -> None: ...


class Maker(Protocol):
    """The part of `inference.maker.MemeMaker` that chats use."""

    @property
    def gate(self) -> Gate: ...

    def warm_up(self) -> None: ...

    def use(self, weights: Path) -> None: ...

    def make(self, order: Order) -> Meme: ...

    def captions(self, order: Order, count: int) -> list[Choice]: ...

    def describe(self, picture: bytes) -> str: ...

    def explain(self, picture: bytes, caption: Caption | None = None) -> Explanation: ...


class Busy(MemebotError):
    """There is no room in the queue."""


class Worker:
    def __init__(self, maker: Maker, capacity: int) -> None:
        self._maker = maker
        self._capacity = capacity
        self._places: Counter[Chat] = Counter()
        self._locks: WeakValueDictionary[Chat, asyncio.Lock] = WeakValueDictionary()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="inference")
        self._warm_up: Future[None] | None = None

    @property
    def warming_up(self) -> bool:
        return self._warm_up is not None and not self._warm_up.done()

    def start(self) -> None:
        """Load the models in the background. Jobs wait behind it."""
        self._warm_up = self._thread.submit(self._load)

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    @contextmanager
    def place(self, chat: Chat) -> Iterator[asyncio.Lock]:
        """Hold a place in the queue, of which one chat gets at most half.

        Gives the chat's lock. A chat's jobs run one at a time, so each sees the captions of those
        before it, and chats take turns at the models.
        """
        if self._places.total() >= self._capacity or 2 * self._places[chat] >= self._capacity:
            raise Busy("I'm busy with other pictures right now. Please try again in a minute.")
        self._places += Counter([chat])
        try:
            yield self._locks.setdefault(chat, asyncio.Lock())
        finally:
            self._places -= Counter([chat])

    async def run(self, job: Callable[[Maker], Result]) -> Result:
        return await asyncio.wrap_future(self._thread.submit(job, self._maker))

    def _load(self) -> None:
        log.info("Loading the models. The first start downloads them.")
        try:
            self._maker.warm_up()
        except MemebotError as error:
            log.error("%s", error)
        except Exception:
            log.exception("The models did not load")
        else:
            log.info("The models are ready.")
