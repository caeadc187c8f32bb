"""The ledger and the running totals, against a plain model of what people did."""

import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.days import last_days
from bot.events import Attachment, Chat, ReactionsSet, ReactionToggled, Request
from bot.storage import Store
from bot.storage.receptions import FREE_VOTES
from inference.orders import Choice, Order, Origin
from tests.chat.fakes.maker import PHOTO, ScriptedMaker

HERE = Chat("discord", "1/2")
MEANINGS = {"🤣": 1, "👍🏽": 1, "👎": -1, "🥱": -1, "🤔": 0}
MEME = ScriptedMaker().make(Order(PHOTO))

posts, people = st.integers(0, 1), st.sampled_from("abc")
emojis = st.sampled_from(sorted(MEANINGS))
actions = st.one_of(
    st.tuples(st.just("vote"), posts, people, st.booleans()),
    st.tuples(st.just("pick"), st.none() | posts, people),
    st.tuples(st.just("toggle"), posts, people, emojis, st.booleans(), st.booleans()),
    st.tuples(st.just("set"), posts, people, st.frozensets(emojis, max_size=3)),
    st.tuples(st.just("clear"), posts, st.none() | emojis),
    st.tuples(st.just("totals"), posts, st.dictionaries(emojis, st.integers(0, 4), max_size=2)),
    st.tuples(st.sampled_from(["forget", "agree"]), people),
)


def request(member, chat=HERE):
    return Request("1", chat, member, name=member)


def post(store, chat=HERE, meme=MEME):
    return store.posts.add(request("a", chat), Attachment("file"), Order(PHOTO), meme)


def act(store, ids, action):
    feedback = store.feedback
    match action:
        case "vote", at, who, funny:
            feedback.toggle_vote(ids[at], request(who), funny)
        case "pick", at, who:
            feedback.pick(ids, None if at is None else ids[at], HERE.platform, who)
        case "toggle", at, who, *reaction:
            feedback.toggle_reaction(ids[at], ReactionToggled(HERE, "", who, *reaction))
        case "set", at, who, chosen:
            feedback.set_reactions(ids[at], ReactionsSet(HERE, "", who, chosen))
        case "clear", at, emoji:
            feedback.clear_reactions(ids[at], emoji)
        case "totals", at, counts:
            feedback.set_totals(ids[at], counts.items())
        case "forget", who:
            store.eraser.forget_member(request(who))
        case "agree", who:
            store.members.agree(request(who))


class Model:
    def __init__(self):
        self.votes, self.picks, self.totals = {}, {}, defaultdict(dict)
        self.reactions, self.out = set(), set()

    def act(self, action):
        match action:
            case "vote", at, who, funny:
                if self.votes.pop((at, who), None) != funny:
                    self.votes[at, who] = funny
            case "pick", at, who:
                self.picks[who] = at
            case "toggle", at, who, emoji, added, burst:
                (self.reactions.add if added else self.reactions.discard)((at, who, emoji, burst))
            case "set", at, who, chosen:
                self.reactions = {r for r in self.reactions if r[:2] != (at, who)}
                self.reactions |= {(at, who, emoji, False) for emoji in chosen}
            case "clear", at, emoji:
                cleared = {emoji} if emoji else MEANINGS
                self.reactions = {r for r in self.reactions if r[0] != at or r[2] not in cleared}
                self.totals[at] = {e: n for e, n in self.totals[at].items() if e not in cleared}
            case "totals", at, counts:
                self.totals[at] = counts
            case "forget", who:
                self.out.add(who)
            case "agree", who:
                self.out.discard(who)
        self.votes = {key: funny for key, funny in self.votes.items() if key[1] not in self.out}
        self.picks = {who: at for who, at in self.picks.items() if who not in self.out}
        self.reactions = {r for r in self.reactions if r[1] not in self.out}

    def opinion(self, at, who):
        if (at, who) in self.votes:
            return 1 if self.votes[at, who] else -1
        if self.picks.get(who) == at:
            return 1
        leaning = sum(MEANINGS[e] for e in {r[2] for r in self.reactions if r[:2] == (at, who)})
        return (leaning > 0) - (leaning < 0)

    def counts(self, at):
        counts = Counter(self.opinion(at, who) for who in "abc")
        for emoji, total in self.totals[at].items():
            named = sum((r[0], r[2]) == (at, emoji) for r in self.reactions)
            counts[MEANINGS[emoji]] += max(0, total - named)
        return counts[1], counts[-1]


@settings(max_examples=150)
@given(st.lists(st.tuples(actions, st.booleans()), min_size=5, max_size=30))
def test_any_run_of_events_gives_one_opinion_each_however_often_they_come(events):
    with tempfile.TemporaryDirectory() as home, closing(Store(Path(home))) as store:
        ids, model = [post(store), post(store)], Model()
        for action, repeated in events:
            model.act(action)
            for _ in range(1 + (repeated and action[0] != "vote")):  # a press counts by its id
                act(store, ids, action)
            expected = [model.counts(at) for at in (0, 1)]
            assert [
                (past.laughs, past.groans) for past in store.receptions.history(HERE, False)
            ] == expected

        laughs, groans = map(sum, zip(*expected, strict=True))
        for table in ("days", "captions"):
            sums = f"SELECT sum(memes), sum(laughs), sum(groans) FROM {table}"
            assert store.db.execute(sums).fetchone() == (2, laughs, groans)
        own = sum(model.opinion(at, "a") == 1 for at in (0, 1))
        credited = laughs > own and ("forget", "a") not in [action for action, _ in events]
        for days in (None, last_days(7)):
            assert store.scores.best_people(HERE, days, 5) == [("a", laughs - own)] * credited


def laugh_at_new_posts(store, count, who, chat=HERE):
    for _ in range(count):
        store.feedback.toggle_vote(post(store, chat), request(who, chat), funny=True)


def test_opening_more_chats_gains_a_person_no_influence(store):
    for number in range(10):
        laugh_at_new_posts(store, 30, "keen", Chat("discord", f"9/{number}"))
    laugh_at_new_posts(store, 20, "b")
    *keen, others = (sum(v.laughs for v in votes) for votes in store.training_votes(False))
    assert (sum(keen), others) == (pytest.approx(FREE_VOTES), 20)


def test_a_group_is_not_one_members_but_a_private_chat_is(store):
    alone = Chat("discord", "@me/3", private=True)
    for who, count, chat in [
        ("keen", 200, HERE),
        ("b", 30, HERE),
        ("c", 30, HERE),
        ("keen", 200, alone),
    ]:
        laugh_at_new_posts(store, count, who, chat)
    for chat, weight in [(HERE, 60 + 60), (alone, 200)]:
        history = store.receptions.history(chat, False)
        assert sum(past.laughs for past in history) == pytest.approx(weight)


def test_learning_sees_neither_others_words_nor_removed_memes(store):
    for origin in Origin:
        post(store, meme=replace(MEME, origin=origin, scene=origin.value))
    store.posts.remove(post(store))
    (votes,) = store.training_votes(False)
    assert [vote.scene for vote in votes] == ["recalled", "composed"]


def test_nobody_anonymous_has_agreed(store):
    store.feedback.set_totals(post(store), [("🤣", 9)])
    assert [store.training_votes(need)[0][0].laughs for need in (False, True)] == [9, 0]


def test_reports_do_no_more_work_with_more_votes(store):
    def steps():
        counted = []
        store.db.conn.set_progress_handler(lambda: counted.append(1), 1)
        for days in (None, last_days(7)):
            assert store.scores.best_memes(HERE, days, 5) and store.scores.best_people(
                HERE, days, 5
            )
        store.scores.by_version(HERE)
        store.scores.trend(HERE, 30, only_own=False)
        store.db.conn.set_progress_handler(None, 1)
        return len(counted)

    laugh_at_new_posts(store, 10, "b")
    few = steps()
    laugh_at_new_posts(store, 300, "c")
    assert steps() <= 1.1 * few


def test_a_trends_first_week_reaches_back_before_its_first_day(store):
    laugh_at_new_posts(store, 1, "b")
    store.db.execute("UPDATE posts SET created_at = created_at - 8 * 86400")
    trend = store.scores.trend(HERE, 3, only_own=True)
    assert [
        (day.laughs, week.laughs) for day, week in zip(trend.days, trend.weeks, strict=True)
    ] == [(0, 1), (0, 0), (0, 0)]


def test_a_write_outside_a_transaction_is_committed(store):
    store.posts.add_entry(HERE, None, Choice(MEME.caption, Origin.RECALLED))
    assert not store.db.conn.in_transaction
