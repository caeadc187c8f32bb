import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import memebot as api


@pytest.fixture(autouse=True)
def loaded_once(maker, monkeypatch):
    monkeypatch.setattr("bot.cli._maker.configured_maker", lambda settings: maker)


def test_a_bad_file_is_reported_in_order_and_the_others_go_on(memebot):
    Path("notes.jpg").write_text("not a picture")
    result = memebot("meme", "cat.jpg", "notes.jpg", "gone.jpg", "coffee.jpg", "-o", "out/")
    assert result.exit_code == 1
    assert [row["input"] for row in result.rows] == [
        "cat.jpg",
        "notes.jpg",
        "gone.jpg",
        "coffee.jpg",
    ]
    made, failed = {"input", "output", "top", "bottom"}, {"input", "error"}
    assert [set(row) for row in result.rows] == [made, failed, failed, made]
    assert Image.open(result.rows[3]["output"]).format == "JPEG"


def test_count_gives_different_memes_and_a_seed_repeats_them(memebot):
    runs = [memebot("meme", "cat.jpg", "--count", "20", "--seed", "3").rows for _ in range(2)]
    first, second = ([(row["top"], row["bottom"]) for row in rows] for rows in runs)
    assert first == second and len(set(first)) == 20
    assert len(list(Path().glob("cat-meme*.jpg"))) == 40


def test_the_extension_picks_the_format(memebot):
    (row,) = memebot("meme", "cat.jpg", "--text", "Top|Bottom", "-o", "new/out.png").rows
    assert row == {"input": "cat.jpg", "output": "new/out.png", "top": "Top", "bottom": "Bottom"}
    assert Image.open("new/out.png").format == "PNG"


def test_a_clip_stays_a_clip(memebot):
    frames = [Image.open(name).resize((320, 240)) for name in ("cat.jpg", "coffee.jpg")]
    frames[0].save("clip.gif", save_all=True, append_images=frames[1:], duration=200)
    assert Image.open(memebot("meme", "clip.gif").rows[0]["output"]).n_frames == 2
    assert "animation" in memebot("meme", "clip.gif", "-o", "out.jpg").rows[0]["error"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["-o", "cat.jpg"],
        ["coffee.jpg", "-o", "one.jpg"],
        ["-o", "out.txt"],
        ["--text", "a|b", "--count", "2"],
    ],
)
def test_a_wrong_call_changes_nothing(memebot, photos, arguments):
    assert memebot("meme", "cat.jpg", *arguments).exit_code == 2
    assert Path("cat.jpg").read_bytes() == photos["cat"]
    assert len(list(Path().glob("*.*"))) == len(photos)


def test_describe(memebot, maker, photos):
    expected = {"input": "person.jpg", "description": maker.describe(photos["person"])}
    assert memebot("describe", "person.jpg").rows == [expected]


def test_a_typed_caption_does_not_wait_for_torch(memebot):
    program = (
        "import sys; from bot.cli import main;"
        "main(['meme', 'cat.jpg', '--text', 'a|b'], standalone_mode=False);"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    assert Path("cat-meme.jpg").exists()


def test_the_python_api_agrees_with_the_command(memebot):
    (row,) = memebot("meme", "cat.jpg", "--seed", "1").rows
    api.meme("cat.jpg", seed=1).save("api.jpg")
    assert Path("api.jpg").read_bytes() == Path(row["output"]).read_bytes()
    assert len({meme.caption for meme in api.memes(Path("cat.jpg"), 3)}) == 3
    with pytest.raises(api.BadInput):
        api.describe(b"not a picture")
