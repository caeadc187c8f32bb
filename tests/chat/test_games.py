"""Polls and battles, on every platform."""

import re

import pytest

from bot.features.entries import MAX_ENTRIES, MAX_ENTRY_CHARS
from inference.errors import Unavailable
from inference.orders import Caption
from tests.chat.fakes.common import ADMIN, ALICE, BOB, until
from tests.chat.fakes.maker import OTHER_PHOTO, PHOTO, RUDE

CAROL = ADMIN + 1
MINUTE = 60


def listed(seen):
    """A message's numbered captions, by their words."""
    return {words: int(number) for number, words in re.findall(r"^(\d+)\. (.*)", seen.text, re.M)}


def stored(home):
    return b"".join(file.read_bytes() for file in home.iterdir())


async def battle(chat):
    """Bob's and Ada's entries, up for the vote."""
    (card,) = await chat.send("/battle", PHOTO)
    for who, words in [(BOB, "bobs | pun"), (ADMIN, "adas quip")]:
        (answer,) = await chat.enter(card, words, who)
        assert answer.private and "You're in" in answer.text
    (ballot,) = await chat.time_passes(5 * MINUTE)
    return card, ballot, listed(ballot)


async def test_a_polls_winner_is_rendered_when_its_time_is_up(chat):
    card, ballot = await chat.open_poll("10 minutes")
    numbers = listed(card)
    assert card.file and sorted(numbers) == [f"Joke / number {n}" for n in (1, 2, 3, 4)]
    assert bool(ballot.options) == (chat.adapter.platform != "web")
    await chat.meme(picture=OTHER_PHOTO)
    for who, caption in [(ALICE, 2), (BOB, 3), (ADMIN, 2), (ALICE, 3), (CAROL, 4), (CAROL, 4)]:
        await chat.vote(ballot, numbers[f"Joke / number {caption}"], who)
    assert await chat.time_passes(9 * MINUTE) == []
    await chat.restart()

    (winner,) = await chat.time_passes(MINUTE)
    assert winner.file and winner.private == card.private and "with 2 of 3 votes" in winner.text
    order = chat.maker.orders[-1]
    assert (order.picture, order.caption) == (PHOTO, Caption("Joke", "number 3"))
    assert "😂 Funny 2" in winner.buttons and not card.buttons
    assert ballot.closed if ballot.options else not ballot.buttons
    (votes,) = chat.store.training_votes(need_consent=False)
    assert [(vote.laughs, vote.groans) for vote in votes] == [
        (0, 0),
        (1, 0),
        (2, 0),
        (0, 0),
        (0, 0),
    ]
    assert chat.rows("games") == chat.rows("entries") == await chat.time_passes(60 * MINUTE) == []


async def test_a_poll_vote_and_a_button_are_one_opinion(chat):
    card, ballot = await chat.open_poll()
    await chat.vote(ballot, 1)
    winner = (await chat.press(card, "Close"))[-1]
    await chat.react(winner, "🔥")
    await chat.press(winner, "Not funny")
    assert list(winner.buttons)[:2] == ["😂 Funny", "😐 Not funny 1"]
    assert (await chat.press(winner, "Another"))[-1].file and chat.maker.orders[-1].picture == PHOTO


async def test_with_no_votes_the_best_ranked_caption_wins(chat):
    await chat.open_poll()
    (winner,) = await chat.time_passes(5 * MINUTE)
    assert "Nobody voted" in winner.text and chat.maker.orders[-1].caption.bottom == "number 1"


async def test_bad_terms_and_too_many_games_are_refused(chat):
    for terms, expected in [
        ("0", "1 minute to 8 hours"),
        ("9h", "8 hours"),
        ("me | you", "Try /poll"),
    ]:
        assert expected in (await chat.send(f"/poll {terms}", PHOTO))[0].text
    for terms in ("1 Hour about mondays", "90m", "wild"):
        await chat.open_poll(terms)
    assert [game["seconds"] for game in chat.rows("games")] == [3600, 5400, 300]
    assert chat.maker.orders[0].topic == "mondays"
    assert "3 games open" in (await chat.send("/battle", PHOTO))[0].text


async def test_a_battle_is_secret_fair_and_survives_restarts(chat, home):
    (card,) = await chat.send("/battle", PHOTO)
    await chat.restart()
    for who, words in [(BOB, "first try"), (BOB, "bobs | pun"), (ADMIN, "adas quip")]:
        (answer,) = await chat.enter(card, words, who)
        assert answer.private
    (refusal,) = await chat.enter(card, f"you {RUDE}", CAROL)
    assert refusal.private and "blocked word" in refusal.text
    assert not any("pun" in seen.text or "Joke" in seen.text for seen in chat.seen)

    enter = card.button("Enter")
    (ballot,) = await chat.time_passes(5 * MINUTE)
    numbers = listed(ballot)
    assert numbers.keys() == {"BOBS / PUN", "ADAS QUIP", "JOKE / NUMBER 1"}
    assert ballot.private == card.private and "Bob" not in ballot.text
    await chat.begin_press(card, enter, CAROL)
    assert "no more entries" in (await chat.settle())[0].text
    await chat.restart()
    (answer,) = await chat.vote(ballot, numbers["BOBS / PUN"], BOB)
    assert answer.private and "your own entry" in answer.text
    for who, words in [(BOB, "JOKE / NUMBER 1"), (ADMIN, "BOBS / PUN"), (ALICE, "BOBS / PUN")]:
        assert (await chat.vote(ballot, numbers[words], who))[0].private

    assert await chat.time_passes(4 * MINUTE) == []
    (winner,) = await chat.time_passes(MINUTE)
    assert winner.file and "Bob wins, with 2 of 3 votes" in winner.text
    assert chat.maker.orders[-1].caption == Caption("bobs", "pun")
    assert "Bob: 2 laughs" in (await chat.send("/top"))[0].text
    assert not any(secret in stored(home) for secret in (b"Ada", b"quip", b"pun", b"first try"))
    (votes,) = chat.store.training_votes(need_consent=False)
    assert [(vote.caption.text, vote.laughs) for vote in votes] == [("Joke number 1", 1)]


@pytest.mark.parametrize(
    ("votes", "verdict"),
    [
        ([], "Nobody voted"),
        (["JOKE / NUMBER 1"], "I win, with 1 of 1 vote"),
        (["JOKE / NUMBER 1", "ADAS QUIP"], "Ada wins, with 1 of 2 votes, on a tie-break"),
    ],
)
async def test_who_wins(web_chat, votes, verdict):
    _, ballot, numbers = await battle(web_chat)
    for who, words in enumerate(votes, start=CAROL):
        await web_chat.vote(ballot, numbers[words], who)
    assert verdict in (await web_chat.time_passes(5 * MINUTE))[0].text


async def test_a_battle_that_nobody_enters_goes_to_the_bot(chat):
    await chat.send("/battle", PHOTO)
    (winner,) = await chat.time_passes(5 * MINUTE)
    assert winner.file and "Nobody took me on" in winner.text


async def test_the_bots_place_on_the_ballot_varies(web_chat):
    places = set()
    for _ in range(25):
        card, _ = await web_chat.open_poll()
        places.add(min(listed(card).items(), key=lambda line: int(line[0].split()[-1]))[1])
        await web_chat.press(card, "Close")
    assert len(places) > 1


async def test_a_winner_that_the_filter_now_refuses_is_not_shown(chat):
    _, ballot, numbers = await battle(chat)
    await chat.vote(ballot, numbers["BOBS / PUN"])
    await chat.send("/settings block pun", who=ADMIN)
    (answer,) = await chat.time_passes(5 * MINUTE)
    assert "filter" in answer.text and "pun" not in answer.text and not answer.file


async def test_only_the_starter_or_an_admin_hurries_a_game_and_only_once(group):
    (card,) = await group.send("/battle", PHOTO, who=BOB)
    await group.enter(card, "words")
    (answer,) = await group.press(card, "Start the vote")
    assert answer.private and "Only whoever started" in answer.text
    data = card.button("Start the vote")
    for _ in range(2):
        await group.begin_press(card, data, BOB)
    answers = await group.settle()
    (ballot,) = (seen for seen in answers if seen.buttons)
    assert any("moved on" in seen.text for seen in answers)
    assert (await group.press(ballot, "Close", ADMIN))[-1].file


async def test_a_full_battle_of_the_longest_entries_fits_and_pings_nobody(group, monkeypatch):
    monkeypatch.setattr("telegram.ext.AIORateLimiter.__init__.__defaults__", (0, 1, 0, 60, 0))
    await group.restart()
    (card,) = await group.send("/battle", PHOTO)
    assert "1 to 120" in (await group.enter(card, "x" * 121))[0].text
    await group.enter(card, "hi @everyone\n9. /ban evil.example")
    for who in range(BOB, BOB + MAX_ENTRIES - 1):
        (answer,) = await group.enter(card, "*" * MAX_ENTRY_CHARS, who)
    assert "full" in answer.text
    (ballot,) = await group.time_passes(5 * MINUTE)
    assert len(re.findall(r"^\d+\. ", ballot.text, re.M)) == MAX_ENTRIES
    assert "EVERYONE" in ballot.text
    assert not any(live in ballot.text for live in ("@EVERYONE", "/BAN", "EVIL.EXAMPLE"))


async def test_long_captions_are_cut_in_the_poll_and_whole_on_the_card(group):
    group.maker.opening = "A long way round " * 7
    card, ballot = await group.open_poll("61 minutes")
    assert all(option.endswith("…") for option in ballot.options)
    assert len(set(ballot.options)) == 4 and card.text.count("round / number") == 4
    assert ballot.raw["poll"].get("duration", 2) == 2


async def test_without_the_right_to_send_polls_there_are_buttons(group):
    group.fake.may_poll = False
    _, ballot = await group.open_poll()
    await group.vote(ballot, 2)
    assert "1 of 1 vote" in (await group.time_passes(5 * MINUTE))[0].text


async def test_votes_that_the_bot_missed_still_decide_a_poll(group):
    card, ballot = await group.open_poll()
    await group.vote(ballot, 1)
    ballot.voters |= dict.fromkeys(range(BOB, BOB + 120), 2)
    (winner,) = await group.time_passes(5 * MINUTE)
    assert "120 of 121 votes" in winner.text
    assert listed(card)[group.maker.orders[-1].caption.line.replace("|", "/")] == 3
    assert len(group.rows("opinions")) == {"telegram": 1, "discord": 121}[group.adapter.platform]


@pytest.mark.parametrize("fate", ["closed", "deleted"])
async def test_a_poll_that_ended_by_itself_or_was_deleted_has_a_winner(group, fate):
    _, ballot = await group.open_poll()
    await group.vote(ballot, 1)
    setattr(ballot, fate, True)
    assert "1 of 1 vote" in (await group.time_passes(2 * 86400))[0].text


async def test_a_winner_whose_picture_is_gone_comes_as_text(group):
    await group.open_poll()
    group.fake.files.clear()
    (winner,) = await group.time_passes(5 * MINUTE)
    assert not winner.file and "Joke / number 1" in winner.text


async def test_a_close_that_fails_is_tried_again_with_the_same_count(group, expects_errors):
    _, ballot = await group.open_poll()
    ballot.voters[BOB] = 0
    group.maker.failure = Unavailable("The models are missing")
    assert await group.time_passes(5 * MINUTE) == []
    group.maker.failure = None
    assert await group.time_passes(1) == []
    assert "1 of 1 vote" in (await group.time_passes(MINUTE))[0].text


async def test_an_entry_that_is_still_being_checked_misses_the_ballot(telegram_chat):
    chat = telegram_chat
    (card,) = await chat.send("/battle", PHOTO)
    await chat.press(card, "Enter", BOB)
    chat.maker.go.clear()
    await chat.begin("/meme", PHOTO, place=ALICE)
    await until(lambda: len(chat.maker.orders) == 2)
    await chat.begin("too late", place=BOB, who=BOB)
    await chat.arrived()
    chat.store.db.execute("UPDATE games SET stage = 'voting'")
    chat.maker.go.set()
    assert any("no more entries" in seen.text for seen in await chat.settle())
    assert len(chat.rows("entries")) == 1


async def test_a_battle_needs_company_and_a_poll_does_not(telegram_chat, home):
    chat = telegram_chat
    assert "needs a crowd" in (await chat.send("/battle", PHOTO, place=ALICE))[0].text
    await chat.open_poll(place=ALICE)
    (winner,) = await chat.time_passes(5 * MINUTE)
    assert winner.file and winner.place == ALICE and str(ALICE).encode() not in stored(home)


async def test_a_game_follows_its_group_to_a_new_id(telegram_chat):
    chat = telegram_chat
    card, ballot = await chat.open_poll(place=-5)
    await chat.send(place=-5, migrate_to_chat_id=-1005)
    (ballot,) = await chat.time_passes(0)
    await chat.vote(ballot, 1)
    (winner,) = await chat.time_passes(5 * MINUTE)
    assert (card.place, ballot.place, winner.place) == (-5, -1005, -1005)


async def test_a_button_cannot_reach_another_chats_game(telegram_chat):
    chat = telegram_chat
    _, ballot, _ = await battle(chat)
    elsewhere = await chat.meme(place=ALICE)
    for data in (
        ballot.button("1"),
        ballot.button("Close"),
        "/pick 1 OR 1",
        "/advance",
        "/entry x",
    ):
        await chat.begin_press(elsewhere, data)
        assert not any(seen.file for seen in await chat.settle())
    assert chat.rows("picks") == [] and chat.rows("games")[0]["stage"] == "voting"


async def test_a_channels_poll_is_anonymous_and_decided_by_its_count(telegram_chat):
    chat, channel = telegram_chat, {"id": -1009, "type": "channel"}
    message = chat.fake.message("/poll", place=-1009, photo=chat.fake.photo(PHOTO))
    chat.fake.deliver(channel_post=message | {"chat": channel, "sender_chat": channel})
    _, poll = await chat.settle()
    await chat.vote(poll, 2)
    assert poll.raw["poll"]["is_anonymous"] and chat.rows("picks") == []
    assert "1 of 1 vote" in (await chat.time_passes(5 * MINUTE))[0].text
