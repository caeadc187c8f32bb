"""The Discord adapter against simcord, a simulation written by others, to check our own fake."""

from types import SimpleNamespace

import discord
import pytest

from bot.adapters.discord.adapter import DiscordAdapter
from bot.adapters.discord.client import Client
from bot.dispatch import Dispatcher
from bot.settings import Settings
from bot.turn import Services
from bot.worker import Worker
from tests.chat.fakes.discord import TOKEN
from tests.chat.fakes.maker import PHOTO, RUDE

UPLOAD = ("cat.png", PHOTO)


class InlineWorker(Worker):
    async def run(self, job):  # simcord waits for tasks, and knows nothing of threads
        return job(self._maker)


@pytest.fixture
def simcord_bot(bot_maker, store, monkeypatch):
    settings = Settings(discord_token=TOKEN)
    adapter = DiscordAdapter(settings)
    inbox = Dispatcher(adapter, Services(settings, store, InlineWorker(bot_maker, 4)))
    adapter.client, adapter.session = Client(inbox, message_content=False), None

    async def fetch(session, url, max_bytes):  # simcord has no sockets
        return await adapter.client.http.get_from_cdn(url)

    monkeypatch.setattr("bot.adapters.discord.attachments.fetch", fetch)
    return adapter.client


@pytest.fixture
async def server(simcord_env, simcord_bot, store):
    guild = simcord_env.create_guild()
    moderators = guild.create_role("mods", permissions=discord.Permissions(manage_messages=True))
    welcome = guild.create_text_channel("welcome")
    await simcord_env.settle()
    assert "/forgetme" in welcome.last_message.content
    return SimpleNamespace(
        channel=guild.create_text_channel("general"),
        alice=guild.add_member(simcord_env.create_user("alice")),
        admin=guild.add_member(simcord_env.create_user("admin"), roles=[moderators]),
        mention=simcord_bot.user.mention,
        db=store.db,
    )


async def test_a_slash_command_a_vote_and_a_reaction(server):
    await server.alice.slash(server.channel, "meme", picture=UPLOAD, style="bar")
    meme = server.channel.last_message
    assert meme.attachments[0].filename == "meme.jpg"
    pressed = await server.alice.click(meme, label="😂 Funny")
    assert pressed.followups[0].ephemeral and "You voted" in pressed.followups[0].content
    assert server.channel.last_message.components[0].children[0].label == "😂 Funny 1"
    await server.alice.react(meme, "🤣")
    assert [row["emoji"] for row in server.db["reactions"].rows] == ["🤣"]
    await server.alice.unreact(meme, "🤣")
    assert server.db["reactions"].count == 0
    await server.alice.click(meme, label="🎲 Another one")
    assert len(server.channel.history()) == server.db["posts"].count == 2


async def test_a_mention_a_menu_and_a_direct_message(server):
    photo = await server.alice.send(server.channel, attachments=[UPLOAD])
    assert server.db["posts"].count == 0
    await server.admin.context_menu(server.channel, "Make a meme", photo)
    asked = await server.alice.send(server.channel, server.mention, attachments=[UPLOAD])
    assert server.channel.last_message.reference.message_id == asked.id
    await server.alice.user.slash("meme", picture=UPLOAD)
    assert server.db["posts"].count_where("message IS NOT NULL") == 3


async def test_a_refusal_leaves_nothing_in_the_channel(server):
    result = await server.alice.slash(server.channel, "meme", picture=UPLOAD, text=RUDE)
    assert result.followups[-1].ephemeral and "blocked word" in result.followups[-1].content
    assert server.channel.history(viewer=server.admin) == []


async def test_only_an_admin_removes_a_meme_or_changes_settings(server):
    await server.alice.slash(server.channel, "meme", picture=UPLOAD)
    meme = server.channel.last_message
    await server.alice.click(meme, label="Remove")
    assert server.channel.history(viewer=server.admin) == [meme]
    await server.admin.click(meme, label="Remove")
    assert meme not in server.channel.history()
    panel = await server.admin.slash(server.channel, "settings")
    await server.admin.click(panel.response or panel.followups[0], label="Make the filter relaxed")
    assert [row["level"] for row in server.db["chats"].rows] == ["relaxed"]


async def test_a_native_poll_and_a_battles_form(server):
    await server.alice.slash(server.channel, "poll", picture=UPLOAD)
    card, poll = server.channel.history()
    await server.admin.vote(poll, answer=2)
    assert server.db["opinions"].count == 1
    await server.alice.click(card, label="Close the vote")
    assert "1 of 1 vote" in server.channel.last_message.content

    await server.alice.slash(server.channel, "battle", picture=UPLOAD)
    card = server.channel.last_message
    form = await server.admin.click(card, label="✍️ Enter a caption")
    entered = await server.admin.submit_modal(form, {"answer": "top | bottom"})
    assert entered.followups[0].ephemeral and "You're in" in entered.followups[0].content
    assert server.channel.history(viewer=server.alice)[-1] == card
