"""`/help` and `/start`."""

from bot.features import entries
from bot.turn import Turn

HELP = """\
I turn pictures into memes. {how_to}

/meme: I write the caption
/meme top text | bottom text: your own words
/meme about mondays: a joke on a topic
/meme wild: I improvise, for better or worse
/meme demotivator: your words: pick a style (or classic, bar, cartoon)

/poll: vote among my captions for a picture
/battle: your secret captions against mine
/top: the best memes and the funniest people
/stats: how the jokes are landing

/why: what I saw in the last meme
/describe: a picture in plain words
/settings and /reports: for admins

Vote with the buttons or an emoji, and I learn what you find funny. If a meme is unkind, press \
Report.

I keep votes, but not pictures. /privacy says more, /forgetme deletes you, /countme opts you in."""
FOR_OPERATORS = "Since you run me, you also have /retrain, /models and /rollback."


async def explain_bot(turn: Turn) -> None:
    text = HELP.format(how_to=turn.adapter.how_to)
    await turn.say(f"{text}\n\n{FOR_OPERATORS}" if turn.is_operator else text)


async def start(turn: Turn) -> None:
    to_enter = turn.request.chat.private and turn.request.text == entries.QUESTION.action
    await (entries.prompt if to_enter else explain_bot)(turn)
