"""`/help` and `/privacy`."""

from bot.turn import Turn

HELP = """\
I turn pictures into memes. {how_to}

/meme: I write the caption
/meme top text | bottom text: your own words
/meme about mondays: a joke on a topic
/meme wild: I improvise, for better or worse
/meme demotivator: your words: pick a style (or classic, bar, cartoon)
/why: what I saw in the last meme
/describe: a picture in plain words
/privacy: what I keep
/settings and /reports: for admins

Vote with the buttons or react with an emoji. If a meme is unkind, press Report."""

PRIVACY = """\
I don't save your pictures. I keep the platform's reference to each one, so that "Another one" \
and /why can fetch it again.

For each meme I keep where and when I posted it, my own caption, and the topic if you gave one. \
Of a caption that you typed I keep only a fingerprint, so that an admin can retire it.

I keep votes, reactions and reports under a keyed hash of your id, never your name, and I keep \
this chat's settings. Other messages I ignore.

No model of mine is trained on your pictures, your text or your id.

{destination}"""


async def explain_bot(turn: Turn) -> None:
    await turn.say(HELP.format(how_to=turn.adapter.how_to))


async def privacy(turn: Turn) -> None:
    if url := turn.services.settings.writer_url:
        destination = (
            f"To write captions, I also send pictures and topics to a vision model at {url.host}. "
            "Whoever runs it decides what it keeps."
        )
    else:
        destination = "I make memes on the computer that runs me, and send pictures nowhere else."
    await turn.say(PRIVACY.format(destination=destination))
