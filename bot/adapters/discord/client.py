"""The discord.py client: its gateway events, slash commands and context menus."""

import logging
from typing import Literal

import discord
from discord import app_commands

from bot.adapter import Inbox
from bot.adapters.discord import incoming
from bot.adapters.discord.attachments import from_upload, pictures_in
from bot.events import ChatGone, Connected, Event, Servers
from bot.features import COMMANDS
from inference.orders import Style

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    embed_links=True,
    read_message_history=True,
    add_reactions=True,
    send_polls=True,
)
MENUS = {
    "Make a meme": "meme",
    "Describe": "describe",
    "Start a poll": "poll",
    "Start a battle": "battle",
}


class Client(discord.Client):
    def __init__(self, inbox: Inbox, message_content: bool) -> None:
        intents = discord.Intents(
            guilds=True, messages=True, reactions=True, polls=True, message_content=message_content
        )
        super().__init__(
            intents=intents, allowed_mentions=discord.AllowedMentions.none(), max_messages=None
        )
        self._inbox = inbox
        self.tree = app_commands.CommandTree(self)
        self._add_commands_with_options()
        self._add_game("poll")
        self._add_game("battle")
        for name, feature in COMMANDS.items():
            if feature.summary and not self.tree.get_command(name):
                self._add_plain_command(name)
        for title, name in MENUS.items():
            self._add_menu(title, name)

    async def setup_hook(self) -> None:
        await self.tree.sync()
        assert self.application_id
        invite = discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS)
        log.info("Discord: running as %s. Add it to a server with %s", self.user, invite)

    async def on_connect(self) -> None:
        """A new session, in which Discord replays nothing."""
        self._report_servers()
        self._submit(Connected(missed_reactions=True))

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._submit(incoming.read_arrival(guild))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._report_servers()
        self._submit(incoming.read_arrival(guild))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._report_servers()

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self._submit(ChatGone(incoming.chat_of(channel.guild.id, channel.id)))

    async def on_raw_poll_vote_add(self, event: discord.RawPollVoteActionEvent) -> None:
        self._submit(incoming.read_poll_vote(event, added=True))

    async def on_raw_poll_vote_remove(self, event: discord.RawPollVoteActionEvent) -> None:
        self._submit(incoming.read_poll_vote(event, added=False))

    async def on_message(self, message: discord.Message) -> None:
        assert self.user
        self._submit(incoming.read_message(message, self.user))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        self._submit(incoming.read_press(interaction))

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        if not (event.member and event.member.bot):
            self._submit(incoming.read_reaction(self, event))

    async def on_raw_reaction_clear(self, event: incoming.Cleared) -> None:
        self._submit(incoming.read_clearing(self, event))

    on_raw_reaction_remove = on_raw_reaction_add
    on_raw_reaction_clear_emoji = on_raw_reaction_clear

    def _report_servers(self) -> None:
        """A server in an outage is still listed."""
        ids = frozenset(str(guild.id) for guild in self.guilds)
        self._submit(Servers("discord", str(self.application_id), ids))

    def _submit(self, event: Event | None) -> None:
        if event:
            self._inbox.submit(event)

    def _add_commands_with_options(self) -> None:
        def submit(
            interaction: discord.Interaction,
            name: str,
            text: str = "",
            picture: discord.Attachment | None = None,
        ) -> None:
            pictures = (from_upload(picture),) if picture else ()
            self._submit(incoming.read_command(interaction, name, text, pictures))

        @self.tree.command(description=COMMANDS["meme"].summary)
        @app_commands.describe(
            picture="A photo, GIF or clip",
            text='"top | bottom", "about mondays" or "wild". Leave it out and I write the caption',
            style="How the meme looks",
        )
        @app_commands.choices(style=[app_commands.Choice(name=s, value=s.value) for s in Style])
        async def meme(
            interaction: discord.Interaction,
            picture: discord.Attachment,
            text: str = "",
            style: str = "",
        ) -> None:
            submit(interaction, "meme", f"{style}: {text}" if style else text, picture)

        @self.tree.command(description=COMMANDS["describe"].summary)
        @app_commands.describe(picture="A photo, GIF or clip")
        async def describe(interaction: discord.Interaction, picture: discord.Attachment) -> None:
            submit(interaction, "describe", picture=picture)

        @self.tree.command(description=COMMANDS["settings"].summary)
        @app_commands.describe(change='Such as "block word, word". Leave it out to see them all')
        async def settings(interaction: discord.Interaction, change: str = "") -> None:
            submit(interaction, "settings", change)

        @self.tree.command(description=COMMANDS["top"].summary)
        @app_commands.describe(period="The last seven days, or all time")
        async def top(
            interaction: discord.Interaction, period: Literal["week", "all"] = "week"
        ) -> None:
            submit(interaction, "top", period)

        @self.tree.command(description=COMMANDS["rollback"].summary)
        @app_commands.describe(version="One that /models lists. Leave it out to go back one")
        async def rollback(interaction: discord.Interaction, version: str = "") -> None:
            submit(interaction, "rollback", version)

    def _add_game(self, name: str) -> None:
        @self.tree.command(name=name, description=COMMANDS[name].summary)
        @app_commands.describe(
            picture="A photo, GIF or clip", text='Such as "10 minutes" or "2 hours about mondays"'
        )
        async def game(
            interaction: discord.Interaction, picture: discord.Attachment, text: str = ""
        ) -> None:
            self._submit(incoming.read_command(interaction, name, text, (from_upload(picture),)))

    def _add_plain_command(self, name: str) -> None:
        @self.tree.command(name=name, description=COMMANDS[name].summary)
        async def command(interaction: discord.Interaction) -> None:
            self._submit(incoming.read_command(interaction, name))

    def _add_menu(self, title: str, name: str) -> None:
        @self.tree.context_menu(name=title)
        async def menu(interaction: discord.Interaction, message: discord.Message) -> None:
            pictures = () if message.author == self.user else pictures_in(message)
            self._submit(incoming.read_command(interaction, name, "", pictures, str(message.id)))
