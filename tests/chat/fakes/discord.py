"""Discord's gateway and the REST routes that the bot uses, with their documented limits."""

import itertools
import json
import re
import time
from collections import defaultdict
from types import SimpleNamespace

import discord
from aiohttp import web

from tests.chat.fakes import discord_objects as objects
from tests.chat.fakes.common import ALICE, FakePlatform, Seen
from tests.chat.fakes.discord_objects import CHANNEL, ME, is_dm

TOKEN = "ODAwMDAw.fake.a-token-for-the-fake-server"
EPHEMERAL, LOADING = 64, 128
FIRST_ANSWER = 11  # Discord promises no particular ids
UPLOAD_BYTES = 10 * 2**20


class ApiError(Exception):
    def __init__(self, status, code, message):
        self.status, self.body = status, {"code": code, "message": message}


def mentioned_in(text):
    return [objects.user(int(found)) for found in re.findall(r"<@(\d+)>", text)]


class FakeDiscord(FakePlatform):
    def __init__(self):
        super().__init__()
        self.commands = {}
        self.messages = {}
        self.intents = None
        self.content_intent_enabled = False  # the switch in the Developer Portal
        self.closed_dms = set()
        self.may_attach = True
        self.in_guild, self.joined_at = True, objects.NOW
        self.reactions = defaultdict(set)  # message: (emoji, burst, member), an emoji as in a URL
        self.signature = 1  # raising it expires every attachment link
        self._socket = None
        self._interactions = {}
        self._numbers = itertools.count(900000000000001 + 10**17)
        self._sequence = itertools.count(1)
        self.app.router.add_get("/gateway/", self._gateway)
        self.app.router.add_get("/attachments/{name}/{filename}", self._attachment)
        self.app.router.add_get("/stickers/{name}", self._sticker)
        original = "/webhooks/{application}/{token}/messages/@original"
        for method, path, handler in [
            ("GET", "/users/@me", lambda call: objects.own_user()),
            ("GET", "/oauth2/applications/@me", lambda call: objects.application()),
            ("PUT", "/applications/{application}/commands", self._sync),
            ("POST", "/users/@me/channels", self._open_dm),
            ("POST", "/channels/{channel}/typing", lambda call: None),
            ("POST", "/channels/{channel}/messages", self._send),
            ("GET", "/channels/{channel}/messages/{message}", self._fetch),
            ("DELETE", "/channels/{channel}/messages/{message}", self._delete),
            (
                "PATCH",
                "/channels/{channel}/messages/{message}",
                lambda call: self._edit(self._own(call), call),
            ),
            ("GET", "/channels/{channel}/messages/{message}/reactions/{emoji}", self._reactors),
            ("POST", "/channels/{channel}/polls/{message}/expire", self._end_poll),
            ("GET", "/channels/{channel}/polls/{message}/answers/{answer}", self._voters),
            ("POST", "/interactions/{interaction}/{token}/callback", self._respond),
            ("POST", "/webhooks/{application}/{token}", self._follow_up),
            ("PATCH", original, lambda call: self._edit(self._original(call), call)),
            ("DELETE", original, lambda call: setattr(self._original(call), "deleted", True)),
        ]:
            self.app.router.add_route(method, f"/api/v10{path}", self._route(handler))

    # What members do

    async def deliver(self, kind, data):
        if self._socket:  # what happens while the bot is away is never replayed
            await self._socket.send_json({"op": 0, "t": kind, "s": next(self._sequence), "d": data})
        return kind, data

    def attachment(self, data, filename="photo.png", **fields):
        name = str(next(self._numbers))
        self.files[name] = data
        kind = {"content_type": f"image/{filename.rpartition('.')[2]}"}
        return self._signed({"id": name, "filename": filename, "size": len(data), **kind, **fields})

    def message(self, content="", *, place=CHANNEL, who=ALICE, reply_to=None, **fields):
        fields = {"mentions": mentioned_in(content)} | fields
        if reply_to:
            reference = {"message_id": reply_to["id"], "channel_id": reply_to["channel_id"]}
            fields |= {"type": 19, "message_reference": reference, "referenced_message": reply_to}
        message = objects.message(next(self._numbers), place, who, content, **fields)
        self.messages[message["id"]] = message
        return message

    async def post(self, message):
        extra = objects.in_guild(int(message["channel_id"]), int(message["author"]["id"]))
        return await self.deliver("MESSAGE_CREATE", self._as_the_bot_sees(message) | extra)

    async def slash(self, name, place=CHANNEL, who=ALICE, **values):
        declared = {option["name"]: option for option in self.commands[name].get("options", [])}
        assert {key for key, option in declared.items() if option["required"]} <= values.keys()
        options, uploads = [], {}
        for key, value in values.items():
            if declared[key]["type"] == 11:
                uploads[value["id"]], value = value, value["id"]
            options.append({"name": key, "type": declared[key]["type"], "value": value})
        users = {user["id"]: user for user in mentioned_in(str(values))}
        resolved = {"attachments": uploads, "users": users}
        data = self._command(name) | {"options": options, "resolved": resolved}
        return await self._interact(2, data, place, who)

    async def menu(self, name, target, who=ALICE):
        resolved = {"target_id": target["id"], "resolved": {"messages": {target["id"]: target}}}
        return await self._interact(
            2, self._command(name) | resolved, int(target["channel_id"]), who
        )

    async def press(self, seen, data, who):
        return await self._interact(
            3, {"custom_id": data, "component_type": 2}, seen.place, who, seen
        )

    async def react(self, kind, place, message_id, **fields):
        where = {"channel_id": str(place), "message_id": str(message_id)}
        guild = {} if is_dm(place) else {"guild_id": str(objects.GUILD)}
        return await self.deliver(f"MESSAGE_REACTION_{kind}", where | guild | fields)

    async def submit_form(self, text, who):
        seen, form = self.forms.pop(who)
        (label,) = form["components"]
        box = {"type": 4, "id": 2, "custom_id": label["component"]["custom_id"], "value": text}
        data = {
            "custom_id": form["custom_id"],
            "components": [{"type": 18, "id": 1, "component": box}],
        }
        return await self._interact(5, data, seen.place, who, seen)

    async def vote(self, poll, option, who):
        """A change is an addition and a removal, here in the more awkward order."""
        assert not poll.closed
        before, poll.voters[who] = poll.voters.get(who), option
        where = {"channel_id": str(poll.place), "message_id": poll.id, "user_id": str(who)}
        for kind, answer in [("ADD", option), ("REMOVE", before)]:
            if answer is not None and self.intents.polls:
                await self.deliver(
                    f"MESSAGE_POLL_VOTE_{kind}", where | {"answer_id": FIRST_ANSWER + answer}
                )

    def _command(self, name):
        return {key: self.commands[name][key] for key in ("id", "name", "type")}

    async def _interact(self, kind, data, place, who, pressed=None):
        number = str(next(self._numbers))
        token = number * 5
        self._interactions[token] = SimpleNamespace(
            place=place,
            who=who,
            kind=kind,
            pressed=pressed,
            original=None,
            started=time.monotonic(),
        )
        interaction = {"id": number, "application_id": str(ME), "type": kind, "data": data}
        interaction |= {"token": token, "version": 1, "attachment_size_limit": UPLOAD_BYTES}
        interaction |= {"channel": objects.channel(place), "channel_id": str(place)}
        interaction |= objects.in_guild(place, who) or {"user": objects.user(who)}
        if "member" in interaction:
            interaction["member"]["permissions"] = str(objects.rights(who).value)
        if pressed:
            interaction["message"] = pressed.raw
        return await self.deliver("INTERACTION_CREATE", interaction)

    def _as_the_bot_sees(self, message):
        """With fresh links, and emptied unless the bot may read it."""
        message = message | {"attachments": list(map(self._signed, message["attachments"]))}
        if replied := message.get("referenced_message"):
            message["referenced_message"] = self._as_the_bot_sees(replied)
        involved = str(ME) in [user["id"] for user in [message["author"], *message["mentions"]]]
        if involved or self.intents.message_content or is_dm(int(message["channel_id"])):
            return message
        return message | {"content": "", "attachments": [], "embeds": [], "message_snapshots": []}

    def _signed(self, upload):
        url = f"{self.url}/attachments/{upload['id']}/{upload['filename']}?hm={self.signature}"
        return upload | {"url": url, "proxy_url": url}

    # The gateway and the files

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45000}})
        async for frame in socket:
            payload = frame.json()
            if payload["op"] == 1:
                await socket.send_json({"op": 11})
            elif payload["op"] == 2:
                await self._identify(socket, discord.Intents(payload["d"]["intents"]))
        if self._socket is socket:
            self._socket = None
        return socket

    async def _identify(self, socket, intents):
        if (
            intents.members
            or intents.presences
            or (intents.message_content and not self.content_intent_enabled)
        ):
            return await socket.close(code=4014)
        self._socket = socket
        ready = {"v": 10, "user": objects.user(ME), "session_id": "session"}
        ready |= {"guilds": [{"id": str(objects.GUILD), "unavailable": True}] * self.in_guild}
        ready |= {"resume_gateway_url": f"{self.url}/gateway/".replace("http", "ws")}
        await self.deliver("READY", ready | {"application": {"id": str(ME), "flags": 0}})
        if self.in_guild:
            await self.deliver("GUILD_CREATE", objects.guild(self.joined_at))
        self.intents = intents

    async def _attachment(self, request):
        if request.query["hm"] != str(self.signature):
            raise web.HTTPNotFound(text="This content is no longer available.")
        return await self.serve_file(request, request.match_info["name"])

    async def _sticker(self, request):
        return await self.serve_file(request, request.match_info["name"])

    # REST

    def _route(self, handler):
        async def handle(request):
            call = SimpleNamespace(
                **request.match_info, query=request.query, body=None, upload=None
            )
            if request.content_type == "multipart/form-data":
                form = await request.post()
                with form["files[0]"].file as file:
                    call.body, call.upload = json.loads(form["payload_json"]), file.read()
            elif request.body_exists:
                call.body = await request.json()
            try:
                authorised = request.headers.get("Authorization") == f"Bot {TOKEN}"
                if not authorised and "token" not in request.match_info:
                    raise ApiError(401, 0, "401: Unauthorized")
                result, status = self.answer(request, handler, call), 200
            except ApiError as error:
                result, status = error.body, error.status
            except (AssertionError, KeyError) as error:
                self.violations.append(f"{request.method} {request.path}: {error!r}")
                result, status = {"code": 50035, "message": "Invalid Form Body"}, 400
            if result is None:
                return web.Response(status=204)
            body = json.dumps(result).encode()  # discord.py takes no charset in the type
            return web.Response(body=body, status=status, content_type="application/json")

        return handle

    def answer(self, request, handler, call):
        return handler(call)

    def _sync(self, call):
        self.commands = {}
        for command in call.body:
            assert len(command["name"]) <= 32
            if command["type"] == 1:
                for part in [command, *command["options"]]:
                    assert re.fullmatch(r"[-_a-z0-9]{1,32}", part["name"])
                    assert 1 <= len(part["description"]) <= 100
            assigned = {"id": str(next(self._numbers)), "application_id": str(ME), "version": "1"}
            assigned["integration_types"] = [0]
            self.commands[command["name"]] = {"description": ""} | command | assigned
        return list(self.commands.values())

    def _open_dm(self, call):
        return objects.channel(objects.dm_with(int(call.body["recipient_id"])))

    def _send(self, call):
        place, reference = int(call.channel), call.body.get("message_reference", {})
        if place in map(objects.dm_with, self.closed_dms):
            raise ApiError(403, 50007, "Cannot send messages to this user")
        if call.upload and not self.may_attach:
            raise ApiError(403, 50013, "Missing Permissions")
        self._check_poll_right(call)
        lost = reference and str(reference["message_id"]) not in self.messages
        if lost and reference.get("fail_if_not_exists", True):
            raise ApiError(400, 50035, "Unknown message")
        seen = self._new_message(place)
        seen.reply_to = str(reference["message_id"]) if reference else None
        return self._edit(seen, call)

    def _fetch(self, call):
        if call.message not in self.messages:
            raise ApiError(404, 10008, "Unknown Message")
        present, reactions = self.reactions[call.message], []
        for emoji in {emoji for emoji, _, _ in present}:
            name, _, number = emoji.partition(":")
            bursts = [burst for other, burst, _ in present if other == emoji]
            details = {"normal": bursts.count(False), "burst": bursts.count(True)}
            reaction = {"emoji": {"id": number or None, "name": name}, "count": len(bursts)}
            reactions.append(
                reaction
                | {"count_details": details, "burst_colors": [], "me": False, "me_burst": False}
            )
        return self._as_the_bot_sees(self.messages[call.message]) | {"reactions": reactions}

    def _own(self, call):
        for seen in self.seen:
            if (seen.place, seen.id) == (int(call.channel), call.message) and not seen.deleted:
                return seen
        raise ApiError(404, 10008, "Unknown Message")

    def _delete(self, call):
        self._own(call).deleted = True

    def _page(self, call, members):
        limit, after = int(call.query["limit"]), int(call.query.get("after", 0))
        assert 1 <= limit <= 100
        return [objects.user(who) for who in sorted(members) if who > after][:limit]

    def _reactors(self, call):
        wanted = (call.emoji, call.query.get("type") == "1")
        present = self.reactions[self._own(call).id]
        return self._page(call, [who for *kind, who in present if tuple(kind) == wanted])

    def _voters(self, call):
        option, voters = int(call.answer) - FIRST_ANSWER, self._own(call).voters
        return {"users": self._page(call, [who for who in voters if voters[who] == option])}

    def _end_poll(self, call):
        """Its counts are not final yet, so they say nothing."""
        poll = self._own(call)
        if poll.closed:
            raise ApiError(400, 520001, "Poll expired")
        poll.closed = True
        return poll.raw

    def _check_poll_right(self, call):
        if call.body.get("poll") and not self.may_poll:
            raise ApiError(403, 50013, "Missing Permissions")

    def _add_poll(self, seen, poll):
        seen.text = poll["question"]["text"]
        seen.options = [answer["poll_media"]["text"] for answer in poll["answers"]]
        assert len(seen.text) <= 300 and 1 <= len(seen.options) <= 10
        assert all(1 <= len(option) <= 55 for option in seen.options)
        assert poll["duration"] in range(1, 769), "a poll lasts whole hours"
        answers = enumerate(poll["answers"], start=FIRST_ANSWER)
        seen.raw["poll"] = poll | {
            "answers": [answer | {"answer_id": number} for number, answer in answers],
            "expiry": objects.NOW,
            "results": {"answer_counts": [], "is_finalized": False},
        }

    def _respond(self, call):
        interaction, kind = self._interactions[call.token], call.body["type"]
        assert not interaction.original, "40060: already acknowledged"
        if time.monotonic() - interaction.started > 3:
            raise ApiError(404, 10062, "Unknown interaction")
        call.body = call.body.get("data") or {}
        if kind == 9:
            assert interaction.kind != 5, "a form cannot open another"
            assert len(call.body["title"]) <= 45 and len(call.body["custom_id"]) <= 100
            self.forms[interaction.who] = (interaction.pressed, call.body)
        if kind in (6, 9):
            interaction.original = interaction.pressed
        else:
            flags = call.body.get("flags", 0) | (LOADING if kind == 5 else 0)
            interaction.original = self._new_message(interaction.place, flags)
        if kind == 4:
            self._edit(interaction.original, call)
        return {"interaction": {"id": call.interaction, "type": interaction.kind}}

    def _original(self, call):
        original = self._interactions[call.token].original
        assert original, "10015: not yet acknowledged"
        if original.deleted:
            raise ApiError(404, 10008, "Unknown Message")
        return original

    def _follow_up(self, call):
        """The first one fills a deferred reply, and keeps the audience that the deferral chose."""
        interaction = self._interactions[call.token]
        assert interaction.original, "10015: not yet acknowledged"
        self._check_poll_right(call)
        if interaction.original.raw["flags"] & LOADING:
            return self._edit(interaction.original, call)
        return self._edit(self._new_message(interaction.place, call.body.get("flags", 0)), call)

    def _new_message(self, place, flags=0):
        message = self.message(place=place, who=ME, flags=flags)
        private = bool(flags & EPHEMERAL) or is_dm(place)
        self.seen.append(Seen(message["id"], place=place, private=private, raw=message))
        return self.seen[-1]

    def _edit(self, seen, call):
        body = call.body
        if body.get("content"):
            assert len(body["content"]) <= 2000
            assert body["allowed_mentions"]["parse"] == [], "this could ping"
            seen.text = seen.raw["content"] = body["content"]
        assert not seen.options, "a poll's message cannot be edited"
        if poll := body.get("poll"):
            self._add_poll(seen, poll)
        for embed in body.get("embeds") or []:
            seen.text = embed["description"]
            assert len(seen.text) <= 4096
        if (rows := body.get("components")) is not None:
            buttons = [button for row in rows for button in row["components"]]
            assert len(rows) <= 5 and all(len(row["components"]) <= 5 for row in rows)
            assert all(len(b["custom_id"]) <= 100 and len(b["label"]) <= 80 for b in buttons)
            seen.buttons = {button["label"]: button["custom_id"] for button in buttons}
            assert len(set(seen.buttons.values())) == len(buttons), "custom_id must be unique"
        if call.upload:
            (described,) = body["attachments"]
            seen.file, seen.filename = call.upload, described["filename"]
            seen.alt_text = described.get("description", "")
            assert len(call.upload) <= UPLOAD_BYTES and len(seen.alt_text) <= 1024
            seen.raw["attachments"] = [self.attachment(call.upload, seen.filename)]
        assert seen.text or seen.file, "50006: empty message"
        seen.raw["flags"] &= ~LOADING
        return seen.raw
