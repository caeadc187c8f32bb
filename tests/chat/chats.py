"""A running bot on each platform, behind the same few actions of a member.

Each action waits until the bot has finished, and returns what it newly shows.
"""

import asyncio
import base64
import uuid
from dataclasses import replace

import aiohttp

from bot.adapters.discord.adapter import DiscordAdapter
from bot.adapters.telegram.adapter import TelegramAdapter
from bot.adapters.web.adapter import WebAdapter
from bot.dispatch import Dispatcher
from bot.events import Reaction, Tick, split_command
from bot.settings import Settings
from bot.storage import Store
from bot.turn import Services
from bot.worker import Worker
from tests.chat.fakes import discord, discord_objects, telegram
from tests.chat.fakes.common import ALICE, NAMES, Seen, until
from tests.chat.fakes.maker import PHOTO


class WatchedDispatcher(Dispatcher):
    """A reaction to message 0 marks the point up to which a platform's events have arrived."""

    def __init__(self, *args):
        super().__init__(*args)
        self.marks, self.tasks = 0, []

    def submit(self, event):
        self.marks += isinstance(event, Reaction) and event.message == "0"
        self.tasks.append(super().submit(event))
        return self.tasks[-1]


class RunningChat:
    def __init__(self, maker, fake=None):
        self.maker, self.fake, self.options = maker, fake, {}
        self.seen = fake.seen if fake else []
        self._shown = 0

    async def start(self):
        settings = Settings(**self.settings() | self.options)
        self.store = Store(settings.home)
        self.services = Services(settings, self.store, Worker(self.maker, settings.queue_size))
        self.adapter = self.adapter_class(settings)
        self.inbox = WatchedDispatcher(self.adapter, self.services)
        self.stopping = asyncio.Event()
        self._serving = asyncio.create_task(self.adapter.serve(self.inbox, self.stopping))
        await until(lambda: self._serving.done() or self.connected())
        if self._serving.done():
            await self._serving

    async def stop(self):
        self.stopping.set()
        await self._serving
        self.services.worker.close()
        self.store.close()

    async def restart(self, **options):
        await self.stop()
        self.options |= options
        await self.start()

    def rows(self, table):
        return list(self.store.db.table(table).rows)

    async def meme(self, text="", picture=PHOTO, **more):
        (meme,) = await self.send(f"/meme {text}", picture, **more)
        assert meme.file, meme.text
        return meme

    async def send(self, text="", picture=None, **more):
        await self.begin(text, picture, **more)
        return await self.settle()

    async def press(self, seen, label, who=ALICE):
        await self.begin_press(seen, seen.button(label), who)
        return await self.settle()

    async def open_poll(self, text="", **more):
        """The card with the picture, and the message to vote on."""
        card, ballot = await self.send(f"/poll {text}", PHOTO, **more)
        return card, ballot

    async def vote(self, ballot, number, who=ALICE):
        return await self.press(ballot, str(number), who)

    async def time_passes(self, seconds):
        self.store.db.execute(
            "UPDATE games SET deadline = deadline - :s, retry_at = retry_at - :s", {"s": seconds}
        )
        await self.settle()
        await self.inbox.submit(Tick())
        return await self.settle()

    async def arrived(self):
        marks = self.inbox.marks
        await self.mark()
        await until(lambda: self.inbox.marks > marks)

    async def settle(self):
        await self.arrived()
        await until(lambda: all(task.done() for task in self.inbox.tasks))
        assert not self.store.db.conn.in_transaction, "a crash would lose this"
        new, self._shown = self.seen[self._shown :], len(self.seen)
        return [seen for seen in new if not seen.deleted]


class TelegramChat(RunningChat):
    adapter_class = TelegramAdapter

    def settings(self):
        self.fake.polling = False
        return {"telegram_token": telegram.TOKEN, "telegram_api_url": self.fake.url}

    def connected(self):
        return self.fake.polling

    async def mark(self):
        self.fake.react(telegram.GROUP, 0, [], user=telegram.user(ALICE))

    async def begin(self, text="", picture=None, reply_to=None, size=None, **fields):
        if picture:
            fields["photo"] = self.fake.photo(picture)
            fields["photo"][-1]["file_size"] = size or len(picture)
        if reply_to:
            fields["reply_to_message"] = reply_to.raw
        self.sent = self.fake.message(text, **fields)
        self._last = self.fake.deliver(message=self.sent)

    async def begin_press(self, seen, data, who=ALICE):
        self._last = self.fake.press(seen, data, who)

    async def react(self, seen, emoji, added=True, who=ALICE):
        reactions = [{"type": "emoji", "emoji": emoji}] * added
        self._last = self.fake.react(seen.place, seen.id, reactions, user=telegram.user(who))
        await self.settle()

    async def vote(self, ballot, number, who=ALICE):
        if not ballot.options:
            return await super().vote(ballot, number, who)
        self.fake.vote(ballot, None if ballot.voters.get(who) == number - 1 else number - 1, who)
        return await self.settle()

    async def enter(self, card, caption, who=ALICE):
        answers = await self.press(card, "Enter", who)
        if who not in self.fake.forms:
            return answers
        (prompt,) = await self.send(f"/start {self.fake.forms.pop(who)}", place=who, who=who)
        assert "Send me your caption" in prompt.text
        return await self.send(caption, place=who, who=who)

    async def redeliver(self):
        self.fake.deliver(**self._last)
        return await self.settle()


class DiscordChat(RunningChat):
    adapter_class = DiscordAdapter

    def settings(self):
        self.fake.intents = None
        return {"discord_token": discord.TOKEN}

    def connected(self):
        return self.fake.intents is not None

    async def mark(self):
        await asyncio.sleep(0.01)  # a slash command takes a few more turns of the loop
        await self.fake.react("REMOVE_ALL", discord_objects.CHANNEL, 0)

    async def begin(self, text="", picture=None, reply_to=None, size=None, **where):
        """A slash command where one fits, and else a mention."""
        name, argument = split_command(text)
        upload = picture and self.fake.attachment(picture, size=size or len(picture))
        wants_picture = name in ("meme", "describe", "poll", "battle")
        if name in self.fake.commands and not reply_to and wants_picture == bool(picture):
            option = {"settings": "change", "top": "period", "rollback": "version"}.get(
                name, "text"
            )
            options = {"picture": upload, option: argument}
            given = {key: value for key, value in options.items() if value}
            self._last = await self.fake.slash(name, **where, **given)
        else:
            where |= {"attachments": [upload] if upload else []}
            content, replied = f"<@{discord_objects.ME}> {text}", reply_to and reply_to.raw
            self._last = await self.fake.post(self.fake.message(content, reply_to=replied, **where))

    async def post(self, content="", **fields):
        self.sent = self.fake.message(content, **fields)
        await self.fake.post(self.sent)
        return await self.settle()

    async def begin_press(self, seen, data, who=ALICE):
        self._last = await self.fake.press(seen, data, who)

    async def react(self, seen, emoji, added=True, who=ALICE, burst=False):
        emoji = emoji if isinstance(emoji, dict) else {"id": None, "name": emoji}
        fields = {"user_id": str(who), "emoji": emoji, "burst": burst, "type": int(burst)}
        self._last = await self.fake.react(
            "ADD" if added else "REMOVE", seen.place, seen.id, **fields
        )
        await self.settle()

    async def vote(self, ballot, number, who=ALICE):
        if not ballot.options:
            return await super().vote(ballot, number, who)
        await self.fake.vote(
            ballot, None if ballot.voters.get(who) == number - 1 else number - 1, who
        )
        return await self.settle()

    async def enter(self, card, caption, who=ALICE):
        answers = await self.press(card, "Enter", who)
        if who not in self.fake.forms:
            return answers
        await self.fake.submit_form(caption, who)
        return await self.settle()

    async def redeliver(self):
        await self.fake.deliver(*self._last)
        return await self.settle()


def player(who):
    """Alice is the host."""
    return "" if who == ALICE else NAMES.get(who, f"Guest {who % 1000}")


class WebChat(RunningChat):
    """Does what the page's script does."""

    adapter_class = WebAdapter

    def __init__(self, maker):
        super().__init__(maker)
        self._originals, self._memes, self._calls = {}, [], []
        self._timers, self._question = {}, None

    def settings(self):
        return {"web_port": 0}

    def connected(self):
        return self.adapter.address

    async def arrived(self):
        await asyncio.gather(*self._calls)

    async def begin(self, text="", picture=None, reply_to=None, who=ALICE):
        query = {"text": text, "player": player(who)}
        if not picture and self._memes:
            query["subject"] = reply_to.id if reply_to else self._memes[-1]
            picture = self._originals[query["subject"]]
        self._call("messages", query | {"id": uuid.uuid4().hex}, picture)

    async def begin_press(self, seen, data, who=ALICE):
        query = {"id": uuid.uuid4().hex, "text": data, "subject": seen.id, "pressed": "true"}
        self._call("messages", query | {"player": player(who)}, self._originals.get(seen.id))

    async def enter(self, card, caption, who=ALICE):
        self._question = None
        answers = await self.press(card, "Enter", who)
        if not self._question:
            return answers
        await self.begin_press(card, f"/{self._question['action']} {caption}", who)
        return await self.settle()

    async def time_passes(self, seconds):
        await super().time_passes(seconds)
        for seen in list(self.seen):
            for data in seen.buttons.values():
                if data in self._timers:
                    self._timers[data] -= seconds
                    if self._timers[data] <= 0:
                        await self.begin_press(seen, data)
        return await self.settle()

    async def react(self, seen, emoji, added=True, who=ALICE):
        query = [("message", seen.id), ("player", player(who))] + [("emoji", emoji)] * added
        self._call("reactions", query, None)
        await self.settle()

    async def redeliver(self):
        self._call(*self._last)
        return await self.settle()

    def _call(self, *call):
        self._last = call
        self._calls.append(asyncio.create_task(self._post(*call)))

    async def _post(self, path, query, picture):
        address = self.adapter.address
        async with (
            aiohttp.ClientSession(address, headers={"Origin": address}) as session,
            session.post(f"/api/{path}", params=query, data=picture) as response,
        ):
            for change in await response.json():
                self._apply(change, picture)

    def _apply(self, change, picture):
        buttons = {button["label"]: button["data"] for row in change["buttons"] for button in row}
        new = Seen(change["id"], change["text"], buttons=buttons, private=True)
        old = next((seen for seen in self.seen if seen.id == new.id), None)
        if file := change.get("file"):
            new.file = base64.b64decode(file["base64"])
            new.filename, new.alt_text = file["name"], file["alt"]
        if change["kind"] == "add" and buttons and picture:
            self._originals[new.id] = picture
            self._memes += [new.id] * ("🎲 Another one" in buttons)
        self._timers |= {
            b["data"]: b["dueIn"] for row in change["buttons"] for b in row if b["dueIn"]
        }
        match change["kind"]:
            case "add":
                self.seen.append(new)
            case "ask":
                self._question = change["question"]
            case "notice":
                self.seen.append(replace(new, id=None))
            case "redraw":
                old.text, old.buttons = new.text or old.text, buttons
            case "delete":
                old.deleted = True
