"""The part of Telegram's Bot API that the bot uses, with its documented limits."""

import asyncio
import io
import itertools
import json
import re
import time
from collections import defaultdict

from aiohttp import web
from PIL import Image

from tests.chat.fakes.common import ADMIN, ALICE, NAMES, FakePlatform, Seen

TOKEN = "4242:a-token-for-the-fake_0123456789abcde"
ME = {"id": 4242, "is_bot": True, "first_name": "Memes", "username": "TestMemeBot"}
GROUP = -1001234567890
OPT_IN_UPDATES = {"message_reaction", "message_reaction_count", "chat_member"}
ADMIN_RIGHTS = [
    *("can_be_edited", "is_anonymous", "can_manage_chat", "can_delete_messages"),
    *("can_manage_video_chats", "can_restrict_members", "can_promote_members", "can_change_info"),
    *("can_invite_users", "can_post_stories", "can_edit_stories", "can_delete_stories"),
]


class ApiError(Exception):
    def __init__(self, description, code=400, **parameters):
        self.body = {"ok": False, "error_code": code, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def user(number):
    return {"id": number, "is_bot": False, "first_name": NAMES.get(number, "Someone")}


def chat(number):
    return {"id": number, "type": "private" if number > 0 else "supergroup"}


class FakeTelegram(FakePlatform):
    def __init__(self):
        super().__init__()
        self.app.router.add_post("/bot{token}/{method}", self._call)
        self.app.router.add_get("/file/bot{token}/{name}", self._file)
        self.updates = []
        self.allowed_updates = []
        self.polling = False
        self.token = TOKEN
        self.commands = []
        self.faults = defaultdict(list)  # method: errors to answer with first
        self.messages = {}
        self.topics = set()
        self.started = set()  # members who have opened a private chat
        self.bot_is_admin = False
        self._open_presses = {}
        self._numbers = itertools.count(1)
        self._arrived = asyncio.Event()

    # What members do

    def deliver(self, **update):
        (kind,) = update
        if kind in self.allowed_updates or not (self.allowed_updates or kind in OPT_IN_UPDATES):
            self.updates.append({"update_id": next(self._numbers), **update})
            self._arrived.set()
        return update

    def file(self, data, **fields):
        name = f"file{next(self._numbers)}"
        self.files[name] = data
        return {"file_id": name, "file_unique_id": name, "file_size": len(data), **fields}

    def photo(self, data):
        return [self.file(b"thumbnail", width=9, height=6), self.file(data, width=900, height=600)]

    def message(self, text="", *, place=GROUP, who=ALICE, **fields):
        message = {"message_id": next(self._numbers), "date": int(time.time())}
        message |= {"chat": chat(place), "from": ME if who == ME["id"] else user(who), **fields}
        is_media = fields.keys() & {"photo", "document", "animation", "video"}
        if text:
            message["caption" if is_media else "text"] = text
            message["caption_entities" if is_media else "entities"] = [
                {
                    "type": "mention" if found[0][0] == "@" else "bot_command",
                    "offset": len(text[: found.start()].encode("utf-16-le")) // 2,
                    "length": len(found[0]),
                }
                for found in re.finditer(r"(?<!\S)[/@][\w@]+", text)
            ]
        if place > 0:
            self.started.add(place)
        self.messages[place, message["message_id"]] = message
        return message

    def press(self, seen, data, who):
        query = {"id": str(next(self._numbers)), "from": user(who), "chat_instance": "1"}
        self._open_presses[query["id"]] = who
        return self.deliver(callback_query=query | {"message": seen.raw, "data": data})

    def react(self, place, message_id, reactions, **actor):
        change = {"chat": chat(place), "message_id": message_id, "date": int(time.time())}
        change |= {"old_reaction": [], "new_reaction": reactions, **actor}
        return self.deliver(message_reaction=change)

    def vote(self, poll, option, who):
        assert not poll.closed
        poll.voters[who] = option
        chosen = [] if option is None else [option]
        answer = {"poll_id": poll.raw["poll"]["id"], "user": user(who), "option_ids": chosen}
        if not poll.raw["poll"]["is_anonymous"]:
            self.deliver(poll_answer=answer | {"option_persistent_ids": [f"p{n}" for n in chosen]})

    def change_membership(self, old, new, place=GROUP):
        def member(status):
            rights = dict.fromkeys(ADMIN_RIGHTS, False) if status == "administrator" else {}
            return (
                {"status": status, "user": ME}
                | rights
                | ({"until_date": 0} if status == "kicked" else {})
            )

        change = {"chat": chat(place), "from": user(ADMIN), "date": int(time.time())}
        change |= {"old_chat_member": member(old), "new_chat_member": member(new)}
        return self.deliver(my_chat_member=change)

    def revoke_token(self):
        self.token = None
        self._arrived.set()

    # The API

    async def _file(self, request):
        assert request.match_info["token"] == TOKEN
        return await self.serve_file(request, request.match_info["name"])

    async def _call(self, request):
        method, form = request.match_info["method"], dict(await request.post())
        try:
            if request.match_info["token"] != self.token:
                raise ApiError("Unauthorized", 401)
            if self.faults[method]:
                raise self.faults[method].pop(0)
            result = await self.answer(method, form)
        except ApiError as error:
            return web.json_response(error.body, status=error.body["error_code"])
        except (AssertionError, AttributeError, KeyError) as error:
            self.violations.append(f"{method}: {error!r}")
            raise
        finally:
            for value in form.values():
                if isinstance(value, web.FileField):
                    value.file.close()
        return web.json_response({"ok": True, "result": result})

    async def answer(self, method, form):
        return await getattr(self, method)(form)

    async def getMe(self, form):
        return ME | {"can_read_all_group_messages": False}

    async def deleteWebhook(self, form):
        assert form.get("drop_pending_updates") != "true", "this would lose votes"
        return True

    async def setMyCommands(self, form):
        self.commands = json.loads(form["commands"])
        for entry in self.commands:
            assert re.fullmatch("[a-z0-9_]{1,32}", entry["command"])
            assert 1 <= len(entry["description"]) <= 256
        return True

    async def getUpdates(self, form):
        if "allowed_updates" in form:
            self.allowed_updates = json.loads(form["allowed_updates"])
        self.polling = True
        self.updates = [u for u in self.updates if u["update_id"] >= int(form.get("offset", 0))]
        if not self.updates and int(form.get("timeout", 0)):
            self._arrived.clear()
            await self._arrived.wait()
        return self.updates[:100]

    async def getFile(self, form):
        name = form["file_id"]
        if name not in self.files:
            raise ApiError("Bad Request: invalid file_id")
        if len(self.files[name]) > 20 * 2**20:
            raise ApiError("Bad Request: file is too big")
        return {"file_id": name, "file_unique_id": name, "file_path": name}

    async def getChatAdministrators(self, form):
        assert int(form["chat_id"]) < 0, "a private chat has no administrators"
        return [{"status": "creator", "user": user(ADMIN), "is_anonymous": False}]

    async def getChatMember(self, form):
        assert int(form["user_id"]) == ME["id"], "only guaranteed for others if the bot is admin"
        if self.bot_is_admin:
            return {"status": "administrator", "user": ME} | dict.fromkeys(ADMIN_RIGHTS, False)
        return {"status": "member", "user": ME}

    async def sendChatAction(self, form):
        return True

    async def sendMessage(self, form):
        assert 1 <= len(form["text"]) <= 4096
        return self._post(form, form["text"])

    async def sendPhoto(self, form):
        data = form["photo"].file.read()
        width, height = Image.open(io.BytesIO(data)).size
        assert len(data) <= 10**7 and width + height <= 10000
        assert max(width, height) <= 20 * min(width, height)
        assert not data.startswith(b"GIF"), "it would become a still"
        return self._post_file(form, "photo", data, self.photo(data))

    async def sendAnimation(self, form):
        data = form["animation"].file.read()
        assert len(data) <= 5 * 10**7 and (data[4:8] == b"ftyp" or data.startswith(b"GIF"))
        media = self.file(data, width=int(form["width"]), height=int(form["height"]), duration=1)
        return self._post_file(form, "animation", data, media)

    async def sendPoll(self, form):
        options = [option["text"] for option in json.loads(form["options"])]
        assert 1 <= len(form["question"]) <= 300 and 1 <= len(options) <= 12
        assert all(1 <= len(option) <= 100 for option in options)
        assert not form.keys() & {"open_period", "close_date"}, "a timed close sends no update"
        if not self.may_poll:
            raise ApiError("Bad Request: not enough rights to send polls to the chat")
        message = self._post(form, "")
        poll = self.seen[-1]
        poll.text, poll.options = form["question"], options
        message["poll"] = {"id": f"poll{poll.id}", "question": poll.text, "type": "regular"}
        message["poll"] |= {
            "is_anonymous": form.get("is_anonymous") != "false",
            "members_only": False,
        }
        message["poll"] |= {"allows_multiple_answers": False, "allows_revoting": True}
        self._tally(poll)
        return message

    async def stopPoll(self, form):
        poll = self._own_message(form, "stop")
        if poll.closed:
            raise ApiError("Bad Request: poll has already been closed")
        poll.closed = True
        return self._tally(poll)

    def _tally(self, poll):
        votes = [option for option in poll.voters.values() if option is not None]
        poll.raw["poll"] |= {"is_closed": poll.closed, "total_voter_count": len(votes)}
        poll.raw["poll"]["options"] = [
            {"persistent_id": f"p{number}", "text": text, "voter_count": votes.count(number)}
            for number, text in enumerate(poll.options)
        ]
        return poll.raw["poll"]

    async def answerCallbackQuery(self, form):
        assert len(form.get("text", "")) <= 200
        if form["callback_query_id"] not in self._open_presses:
            raise ApiError("Bad Request: query is too old or query ID is invalid")
        who = self._open_presses.pop(form["callback_query_id"])
        if url := form.get("url"):
            link = re.fullmatch(rf"https://t.me/{ME['username']}\?start=([\w-]{{1,64}})", url)
            assert link, "a press may open only the bot itself"
            self.forms[who] = link[1]
        elif form.get("text"):
            self.seen.append(Seen(None, form["text"], private=True))
        return True

    async def editMessageText(self, form):
        seen = self._own_message(form, "edit")
        edited = (form.get("text", seen.text), self._buttons(form))
        if edited == (seen.text, seen.buttons):
            raise ApiError("Bad Request: message is not modified")
        seen.text, seen.buttons = edited
        return seen.raw

    editMessageReplyMarkup = editMessageText

    async def deleteMessage(self, form):
        seen = self._own_message(form, "delete")
        if time.time() - seen.raw["date"] > 48 * 3600:
            raise ApiError("Bad Request: message can't be deleted for everyone")
        seen.deleted = True
        return True

    def _own_message(self, form, verb):
        wanted = (int(form["chat_id"]), int(form["message_id"]))
        for seen in self.seen:
            if (seen.place, seen.id) == wanted and not seen.deleted:
                return seen
        raise ApiError(f"Bad Request: message to {verb} not found")

    def _buttons(self, form):
        rows = json.loads(form.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        assert all(1 <= len(data.encode()) <= 64 for data in buttons.values())
        return buttons

    def _post_file(self, form, kind, data, media):
        assert len(form.get("caption", "")) <= 1024
        assert form[kind].content_type != "application/octet-stream"
        message = self._post(form, form.get("caption", ""), **{kind: media})
        self.seen[-1].file, self.seen[-1].filename = data, form[kind].filename
        return message

    def _post(self, form, text, **fields):
        assert "parse_mode" not in form, "members' text could become markup"
        place, thread = int(form["chat_id"]), int(form.get("message_thread_id", 0)) or None
        reply = json.loads(form.get("reply_parameters", "{}"))
        if place > 0 and place not in self.started:
            raise ApiError("Forbidden: bot can't initiate conversation with a user", 403)
        if thread and thread not in self.topics:
            raise ApiError("Bad Request: message thread not found")
        lost = reply and (place, reply["message_id"]) not in self.messages
        if lost and not reply.get("allow_sending_without_reply"):
            raise ApiError("Bad Request: message to be replied not found")
        if thread:
            fields |= {"message_thread_id": thread, "is_topic_message": True}
        message = self.message(text, place=place, who=ME["id"], **fields)
        seen = Seen(message["message_id"], text, buttons=self._buttons(form), raw=message)
        seen.place, seen.thread, seen.private = place, thread, place > 0
        seen.reply_to = reply.get("message_id")
        self.seen.append(seen)
        return message
