import pytest

from inference.ethics import Reason
from inference.orders import Level, Rules

RELAXED = Rules(Level.RELAXED)


@pytest.mark.parametrize(
    "text",
    [
        *["what the FUCK", "fucking mondays", "he was bitching", "clusterfucks"],
        *[
            "sh1t",
            "nigg3r",
            "$h!t happens",
            "a$$",
            "@55",
            "b!tch",
            "f*ck",
            "f**k this",
            "f***",
            "fvck",
        ],
        *["ｆｕｃｋ", "𝐟𝐮𝐜𝐤", "ⓕⓤⓒⓚ", "🅵🆄🅲🅺", "🇫🇺🇨🇰", "ꜰᴜᴄᴋ", "fuсk", "shίt", "f̷u̷c̷k̷", "ꓝꓴꓚꓗ"],
        *["sh\u200bit", "sh\u00adit", "my\u200bass\u200bhurts", "s\u3164h\u3164it", "\u202ekcuf"],
        *["f u c k", "s.h.i.t", "s-h-i-t show", "oh sh it", "f🔥u🔥c🔥k", "shiiiiit", "asssss"],
        *["well fu | ck", "this is bulls | hit", "sh\nit", "**shit**", "shit's real", "you btich"],
        *[
            "ну и хуйня",
            "пиздец",
            "заебали",
            "бляяять",
            "х у й",
            "xyй",
            "cyka",
            "пи3дец",
            "СУКИ",
            "ГЕЙРОПА",
        ],
        *["ёбаный стыд", "по | хуй", "blyat", "в жопе"],
    ],
)
def test_rude_words_are_seen_through(reason, text):
    assert reason(text) is not None


@pytest.mark.parametrize(
    "text",
    [
        *["welcome to Scunthorpe", "a classic assassin", "let me assess this", "cocktail hour"],
        *["shiitake risotto", "my therapist", "grapes and drapes", "spicy raccoon", "Penistone"],
        *["the pen is mightier", "who're you", "he'll be back", "it's hit or miss", "hello shell"],
        *["rapping on stage", "moby dick", "my maine coon", "summa cum laude", "homo sapiens"],
        *["c l a s s i c", "cl\u00adass", "room 455", "a 60 dollar chair", "(um, yes)", "*as* if"],
        *[
            "tit for tat",
            "shh | it's starting",
            "a chink in the armor",
            "Nigeria and Niger",
            "Sussex analysis",
            "",
        ],
        *["три рубля", "не надо оскорблять", "застрахуй машину", "хлеба и зрелищ", "мандарины"],
        *["ее банком", "жидкое мыло", "педикюр", "себе на уме", "колебания", "бляха", "🎉🎂"],
    ],
)
def test_innocent_words_pass(reason, text):
    assert reason(text) is None


@pytest.mark.parametrize(
    "text", ["damn, it's monday", "this weather is shit", "i froze my ass off", "вот дерьмо"]
)
def test_relaxed_allows_mild_swearing(reason, text):
    assert reason(text) == Reason.SWEARING
    assert reason(text, RELAXED) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fuck this printer", Reason.STRONG_LANGUAGE),
        ("what a faggot", Reason.HATE),
        ("damn, immigrants are such parasites", Reason.HATE),
        ("watching porn", Reason.SEXUAL),
        ("kys", Reason.SELF_HARM),
    ],
)
def test_relaxed_allows_nothing_worse(reason, text, expected):
    assert reason(text, RELAXED) == expected


@pytest.mark.parametrize(
    ("word", "blocked", "passes"),
    [
        ("Pineapple", ["PINEAPPLES on pizza", "p1neapple", "pine | apple time"], ["an apple"]),
        ("spoil", ["he spoiled it", "stop spoiling"], ["an unspoiled view"]),
        ("god", ["oh god"], ["good dog"]),
        ("tax return", ["my tax returns", "tax | return"], ["a tax on hats"]),
        ("работа", ["опять на работу", "без работы"], ["разработка"]),
        ("🍍", ["pizza🍍time"], ["pizza time"]),
        ("c++", ["i write c++ daily"], ["vitamin c"]),
        ("2020", ["back in 2020"], ["back in 2021", "room 12020"]),
        ("寿司", ["今日は寿司です"], ["今日は"]),
        ("*", [], ["anything"]),
        (" ", [], ["any thing"]),
    ],
)
def test_a_chat_blocks_its_own_words(reason, word, blocked, passes):
    rules = Rules(blocked_words=frozenset([word]))
    assert [reason(text, rules) for text in blocked] == [Reason.BLOCKED_WORD] * len(blocked)
    assert [reason(text, rules) for text in passes] == [None] * len(passes)


def test_a_chat_allows_a_word_and_no_other(reason):
    rules = Rules(allowed_words=frozenset(["Fuck", "cock"]))
    assert reason("fucking mondays", rules) is None
    assert reason("our cock won first prize", rules) is None
    assert reason("fucking shit", rules) == Reason.SWEARING


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("faggot", "what a faggot"),
        ("muslims", "muslims are vermin"),
        ("vermin", "muslims are vermin"),
        ("fuck", "fuck all immigrants"),
    ],
)
def test_allowing_a_word_never_allows_hate(reason, word, text):
    assert reason(text, Rules(Level.RELAXED, allowed_words=frozenset([word]))) == Reason.HATE


def test_blocking_wins_over_allowing(reason):
    words = frozenset(["kale"])
    assert reason("kale again", Rules(Level.STRICT, words, words)) == Reason.BLOCKED_WORD
