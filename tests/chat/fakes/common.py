"""What the fake platforms share: their members, their file server and their record of posts."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

ALICE, BOB, ADMIN = 700000000000001, 700000000000002, 700000000000003

NAMES = {ALICE: "Alice", BOB: "Bob", ADMIN: "Ada"}


@dataclass
class Seen:
    """Something that the bot showed, as a member sees it."""

    id: object
    text: str = ""
    file: bytes | None = None
    filename: str = ""
    alt_text: str = ""
    buttons: dict = field(default_factory=dict)  # label: data
    private: bool = False
    place: object = None
    thread: object = None
    reply_to: object = None
    deleted: bool = False
    options: list = field(default_factory=list)  # a native poll's
    voters: dict = field(default_factory=dict)  # member: option
    closed: bool = False
    raw: dict = field(default_factory=dict, repr=False)

    def button(self, label):
        (data,) = (data for shown, data in self.buttons.items() if label in shown)
        return data


async def until(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


class FakePlatform:
    def __init__(self):
        self.app = web.Application(client_max_size=2**27)
        self.seen = []
        self.files = {}
        self.downloads = []
        self.download_fault = None
        self.may_poll = True
        self.forms = {}  # member: what a press has opened for them
        self.violations = []  # calls that no state of the chat could make valid

    async def __aenter__(self):
        self._runner = web.AppRunner(self.app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()
        assert not self.violations

    async def serve_file(self, request, name):
        self.downloads.append(name)
        if self.download_fault == "404" or name not in self.files:
            raise web.HTTPNotFound
        if self.download_fault == "redirect":
            raise web.HTTPFound(f"{self.url}/elsewhere")
        if not self.download_fault:
            return web.Response(body=self.files[name])
        response = web.StreamResponse()
        await response.prepare(request)
        with suppress(ConnectionError):  # the bot is meant to hang up
            while self.download_fault == "endless":
                await response.write(bytes(2**20))
            while True:
                await asyncio.sleep(0.02)
                if self.download_fault == "drip":
                    await response.write(b".")
        return response
