"""The page's HTTP interface. Each request is answered with a list of changes to the page.

A picture is the raw body, because aiohttp would spool a form's upload to disk.
"""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

from aiohttp import web
from pydantic import BaseModel, Field, StringConstraints, ValidationError

from bot.adapter import Inbox
from bot.adapters.web.dashboard import read_dashboard
from bot.adapters.web.guard import add_headers, same_origin_only
from bot.events import Attachment, Chat, ReactionsSet, Request, split_command

STATIC = Path(__file__).with_name("static")
CHAT, MEMBER = Chat("web", "local", private=True), "local"
Token = Annotated[str, Field(min_length=1, max_length=64)]
Model = TypeVar("Model", bound=BaseModel)


class Played(BaseModel):
    """People can take turns at one page, each under a name. Without one, it is the host."""

    player: Annotated[str, StringConstraints(strip_whitespace=True, max_length=32)] = ""

    @property
    def member(self) -> str:
        return f"player {self.player.casefold()}" if self.player else MEMBER


class Said(Played):
    id: Token
    text: str = ""
    subject: Token | None = None  # with it, the body is that meme's picture, sent again
    pressed: bool = False


class Reacted(Played):
    message: Token
    emojis: frozenset[Token] = Field(max_length=20)


@dataclass
class Context:
    http: web.Request
    changes: list[dict[str, Any]] = field(default_factory=list)


def application(inbox: Inbox, home: Path) -> web.Application:
    async def page(_: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "index.html")

    async def dashboard(_: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "dashboard.html")

    async def figures(_: web.Request) -> web.Response:
        return web.json_response(await asyncio.to_thread(read_dashboard, home))

    async def message(http: web.Request) -> web.Response:
        request = _read_message(http)
        await inbox.submit(request)
        await http.release()  # a browser takes an unread upload for a broken connection
        return web.json_response(request.context.changes)

    async def reactions(http: web.Request) -> web.Response:
        query = {**http.query, "emojis": http.query.getall("emoji", [])}
        reacted = _checked(Reacted, query)
        await inbox.submit(ReactionsSet(CHAT, reacted.message, reacted.member, reacted.emojis))
        return web.json_response([])

    app = web.Application(middlewares=[same_origin_only], handler_args={"max_line_size": 2**16})
    app.on_response_prepare.append(add_headers)
    app.router.add_get("/", page)
    app.router.add_get("/dashboard", dashboard)
    app.router.add_get("/api/dashboard", figures)
    app.router.add_static("/static", STATIC)
    app.router.add_post("/api/messages", message)
    app.router.add_post("/api/reactions", reactions)
    return app


def _read_message(http: web.Request) -> Request:
    said = _checked(Said, dict(http.query))
    command, text = split_command(said.text)
    is_new = http.body_exists and not said.subject
    return Request(
        id=said.id,
        chat=CHAT,
        member=said.member,
        command=command,
        text=text,
        pictures=(Attachment(f"upload {said.id}", http.content_length),) if is_new else (),
        subject=said.subject,
        pressed=said.pressed,
        context=Context(http),
        name=said.player or "Host",
        guest=bool(said.player),
    )


def _checked(model: type[Model], query: dict[str, Any]) -> Model:
    try:
        return model.model_validate(query)
    except ValidationError as error:
        raise web.HTTPBadRequest(text=f"Bad parameter: {error.errors()[0]['loc'][0]}") from None
