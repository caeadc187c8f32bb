import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inference.captioner.corpus import Line, Scene, Subject, read_scenes
from inference.errors import BadInput
from inference.orders import Caption

CLEAN = (
    "# our cat boris [animal]\nboris has read it | and isn't impressed\nwho fed me | twice | 4\n"
)
EXPECTED = [
    Scene(
        "our cat boris",
        Subject.ANIMAL,
        [
            Line(Caption("boris has read it", "and isn't impressed"), 5),
            Line(Caption("who fed me", "twice"), 4),
        ],
    )
]


def read(tmp_path, content):
    path = tmp_path / "lines.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_scenes(path)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n\n  "),
        CLEAN.upper(),
        CLEAN.strip(),
        CLEAN.replace("'", "’"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace(" | ", "|").replace("# ", "#"),
    ],
)
def test_any_editor_gives_the_same_scenes(tmp_path, saved):
    assert read(tmp_path, saved) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("no scene | yet", "line 1: put a scene above it"),
        ("# a cat\n\nno bar here", "line 3: write it as `top | bottom`"),
        ("# a cat\ntop only |", "line 2: write it as"),
        ("# a cat\none | two | three", "line 2: only a score"),
        ("# a cat\none | two | 9", "line 2: only a score"),
        ("# a cat [robot]", "line 1: the subject"),
        ("#\n", "line 1: describe the scene"),
        ("# a cat\n" + "word " * 40 + "| end", "line 2: it has more than"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_line_is_named(tmp_path, content, message):
    with pytest.raises(BadInput) as fault:
        read(tmp_path, content)
    assert message in str(fault.value)


def test_a_repeated_scene_gathers_its_lines(tmp_path):
    (scene,) = read(tmp_path, "# a cat\na | b\n# A cat\nc | d")
    assert [line.caption.top for line in scene.lines] == ["a", "c"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("#@|[]ab 5.\n\r\t’", max_size=40))
def test_any_text_gives_whole_lines_or_a_named_fault(tmp_path, text):
    try:
        scenes = read(tmp_path, "# a scene\n" + text)
    except BadInput as fault:
        assert "lines.txt, line " in str(fault)
    else:
        lines = [line for scene in scenes for line in scene.lines]
        assert all(line.caption.top and line.caption.bottom for line in lines)
        assert all(1 <= line.score <= 5 for line in lines)
