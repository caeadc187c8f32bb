"""All that learning may see: the bot's own captions, with anonymous and capped vote weights."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from sqlite_utils import Database

from bot.events import Chat
from bot.storage.hashes import Hasher
from inference.orders import Caption, Reception

HISTORY = 500
FREE_VOTES = 50  # up to this many, a person's votes always count in full
SHARE_OF_ALL = 0.05
# A second writer has seen the member's picture, so its captions stay out.
OWN = "origin IN ('recalled', 'composed') AND removed_at IS NULL"
Cap = Callable[[int], float]  # from everybody else's votes to the most that one's own may weigh


@dataclass(frozen=True)
class Receptions:
    db: Database
    hasher: Hasher

    def history(self, chat: Chat, need_consent: bool) -> tuple[Reception, ...]:
        """Oldest first. In a group, a busy voter weighs no more than all the others together."""
        recent = f"SELECT id FROM posts WHERE chat = :chat AND {OWN} ORDER BY id DESC LIMIT :limit"
        chats = self._read(
            f"id IN ({recent})",
            {"chat": self.hasher.chat(chat), "limit": HISTORY, "need_consent": need_consent},
            lambda others: HISTORY if chat.private else max(FREE_VOTES, others),
        )
        return tuple(chats[0]) if chats else ()

    def of_all_chats(self, need_consent: bool) -> list[list[Reception]]:
        """The cap spans chats, so opening more of them gains a person nothing."""
        return self._read(
            OWN,
            {"need_consent": need_consent},
            lambda others: max(FREE_VOTES, SHARE_OF_ALL * others),
        )

    def _read(self, where: str, values: dict[str, object], cap: Cap) -> list[list[Reception]]:
        posts = f"""
            SELECT id, chat, caption, scene, laughs, groans,
                   NOT (:need_consent OR coalesce(need_consent, 0)) AS open
            FROM posts LEFT JOIN chats USING (chat) WHERE {where}
        """
        opinions = f"""
            SELECT id, member, funny, open OR (chat, member) IN (SELECT chat, member FROM consents)
            FROM ({posts}) JOIN opinions ON post = id
        """
        with self.db.atomic():  # one snapshot, though the bot writes meanwhile
            rows = self.db.execute(f"{posts} ORDER BY id", values).fetchall()
            votes = self.db.execute(opinions, values).fetchall()

        cast = Counter(member for _, member, _, counts in votes if counts)
        total = cast.total()
        weights = {member: min(1, cap(total - count) / count) for member, count in cast.items()}
        named: Counter[tuple[int, int]] = Counter()
        weighed: defaultdict[tuple[int, int], float] = defaultdict(float)
        for post, member, funny, counts in votes:
            named[post, funny] += 1
            weighed[post, funny] += weights[member] if counts else 0

        chats = defaultdict(list)
        for post, chat, caption, scene, laughs, groans, is_open in rows:
            # What is left of a count is anonymous, and nobody anonymous can have agreed.
            laughs, groans = (
                weighed[post, funny] + is_open * (count - named[post, funny])
                for funny, count in [(1, laughs), (0, groans)]
            )
            chats[chat].append(Reception(Caption.parse(caption), scene, laughs, groans))
        return list(chats.values())
