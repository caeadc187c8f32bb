"""What the bot keeps, and a member's say in it."""

from bot.adapter import Button, Reply
from bot.storage.eraser import PICTURE_DAYS
from bot.turn import Turn
from inference.errors import BadInput

GREETING = """\
Hi! I turn pictures into memes. {how_to}

I don't save pictures, and I ignore messages that aren't for me. I keep votes under a keyed hash \
of your id, and your name only for the leaderboard. {learning}

/privacy has the details, /forgetme deletes you, and /help shows what I can do."""

PRIVACY = """\
I don't save your pictures. I keep the platform's reference to each one for {days} days, so that \
"Another one" and /why can fetch it again.

For each meme I keep where and when I posted it, my own caption, and for as long the topic, if \
you gave one. Of a caption that you typed I keep only a fingerprint, so that an admin can retire \
it. I keep an entry to a battle until that battle ends.

I keep votes, reactions, reports and who made a meme under a keyed hash of your id. I keep your \
name only for the leaderboard, once you make a meme or win a battle. Other messages I ignore.

{learning} No model of mine is trained on your pictures, your text or your id.

{destination}

/forgetme deletes what I have on you and leaves you out from then on. If I'm removed from a chat, \
I delete its data.{policy}"""

LEARNING = "I learn from anonymous totals of the votes on my own captions, here and in other chats."
ONLY_WITH_CONSENT = "Your votes in this chat are among them only if you agree by sending /countme."
COUNT_ME = Button("Count my votes", "countme")


async def greet(turn: Turn) -> None:
    text = GREETING.format(how_to=turn.adapter.how_to, learning=_learning(turn))
    await turn.adapter.post(turn.request, Reply(text, ((COUNT_ME,),) if turn.needs_consent else ()))


async def privacy(turn: Turn) -> None:
    settings = turn.services.settings
    if url := settings.writer_url:
        destination = (
            f"To write captions, I also send pictures and topics to a vision model at {url.host}. "
            "Whoever runs it decides what it keeps."
        )
    else:
        destination = "I make memes on the computer that runs me, and send pictures nowhere else."
    policy = f"\n\nThe full policy: {settings.privacy_url}" if settings.privacy_url else ""
    await turn.say(
        PRIVACY.format(
            days=PICTURE_DAYS, learning=_learning(turn), destination=destination, policy=policy
        )
    )


async def ask_to_forget(turn: Turn) -> None:
    """A tap on the command's name sends it, so it asks first. The press also says who it is."""
    text = (
        "This deletes your votes, your name and your private chat with me, in every chat, and "
        "leaves you out from then on. It can't be undone. The button acts on whoever presses it."
    )
    await turn.adapter.say(turn.request, Reply(text, ((Button("Forget me", "forgetme"),),)))


async def forget(turn: Turn) -> None:
    turn.store.eraser.forget_member(turn.request)
    await turn.say("Done. I've forgotten you and will leave you out. /countme brings you back.")


async def count_me(turn: Turn) -> None:
    if turn.request.anonymous:
        text = f"I can't tell who you are, so press the button to agree. {LEARNING}"
        return await turn.adapter.say(turn.request, Reply(text, ((COUNT_ME,),)))
    turn.store.members.agree(turn.request)
    await turn.say(
        "You're counted. Your votes in this chat go, without your name, into the totals that "
        "train my captions. /forgetme takes that back."
    )


def require_counted(turn: Turn) -> str:
    if person := turn.store.members.person(turn.request):
        return person
    raise BadInput("You asked me to leave you out. Send /countme to join in again.")


def _learning(turn: Turn) -> str:
    return f"{LEARNING} {ONLY_WITH_CONSENT}" if turn.needs_consent else LEARNING
