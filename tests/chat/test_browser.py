"""The web chat in a real Chromium."""

import re
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from inference.orders import Caption, Style
from tests.chat.fakes.maker import OTHER_PHOTO, PHOTO, RUDE

TOO_WIDE = "[...document.querySelectorAll('html, main')].some(e => e.scrollWidth > e.clientWidth)"
HAND_OVER = """([kind, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "cat.png", { type: "image/png" }));
    const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    document.body.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""


@pytest.fixture
async def page(web_chat):
    names = ("chromium", "chromium-browser", "google-chrome")
    installed = next(filter(None, map(shutil.which, names)), None)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=installed)
        page, crashes = await browser.new_page(), []
        page.on("pageerror", lambda error: crashes.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and crashes.append(line))
        expect.set_options(timeout=20_000)
        await page.goto(web_chat.adapter.address)
        yield page
        await browser.close()
    assert not crashes


def memes(page):
    return page.locator("article:has(.reactions)")


async def pick(page, data=PHOTO):
    async with page.expect_file_chooser() as chooser:
        await page.get_by_role("button", name="Add a picture").click()
    await (await chooser.value).set_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": data}
    )


async def type_in(page, text):
    await page.get_by_label("Your caption").fill(text)
    await page.keyboard.press("Enter")


async def test_pick_drop_and_paste_then_vote_and_react_by_keyboard(web_chat, page):
    await pick(page)
    image = page.get_by_role("img", name="Caption: Joke number 1")
    await expect(image).to_have_js_property("naturalWidth", 64)
    for count, kind in enumerate(["drop", "paste"], start=2):
        await page.evaluate(HAND_OVER, [kind, list(OTHER_PHOTO)])
        await expect(memes(page)).to_have_count(count)
    assert [order.picture for order in web_chat.maker.orders] == [PHOTO, OTHER_PHOTO, OTHER_PHOTO]

    meme = memes(page).first
    await meme.get_by_role("button", name="😂 Funny").press("Enter")
    await expect(meme.get_by_role("button", name="😂 Funny 1")).to_be_focused()
    await expect(page.get_by_role("status")).to_contain_text("You voted funny")
    fire = meme.get_by_role("button", name="Fire")
    for pressed, stored in [("true", ["🔥"]), ("false", [])]:
        await fire.press("Space")
        await expect(fire).to_have_attribute("aria-pressed", pressed)
        assert [row["emoji"] for row in web_chat.rows("reactions")] == stored


async def test_commands_and_moderation_on_a_phone(web_chat, page):
    await page.set_viewport_size({"width": 320, "height": 640})
    markup = "<img src=x onerror=alert(1)>" + "W" * 80
    await page.get_by_label("Your caption").fill(f"{markup} | ok")
    await page.get_by_role("combobox", name="Style").select_option("Demotivator")
    await pick(page)
    await expect(memes(page)).to_have_count(1)
    await expect(page.locator(".mine p")).to_have_text(f"{markup} | ok")
    await type_in(page, "about mondays")
    await expect(memes(page)).to_have_count(2)
    own, steered = web_chat.maker.orders
    assert (own.caption, own.style) == (Caption(markup, "ok"), Style.DEMOTIVATOR)
    assert (steered.topic, steered.picture) == ("mondays", PHOTO)

    log = page.get_by_role("log")
    for typed, answer in [
        ("/why", "a cat (70%)"),
        ("/describe", "on a sofa."),
        (RUDE, "can't post"),
    ]:
        await type_in(page, typed)
        await expect(log).to_contain_text(answer)
    await page.get_by_role("button", name="Settings").click()
    await page.get_by_role("button", name="Make the filter relaxed").click()
    await expect(log).to_contain_text("Filter: relaxed")
    await memes(page).first.get_by_role("button", name="Report").click()
    await expect(page.get_by_role("status")).to_contain_text("Reported")
    await page.get_by_role("button", name="Reports").click()
    await page.get_by_role("button", name="Remove it").click()
    await expect(memes(page)).to_have_count(1)
    assert not await page.evaluate(TOO_WIDE)


async def test_the_page_outlives_the_server(web_chat, page):
    await pick(page)
    another = memes(page).first.get_by_role("button", name="Another one")
    await expect(another).to_be_visible()
    web_chat.options["web_port"] = int(web_chat.adapter.address.rpartition(":")[2])
    await web_chat.stop()
    await another.click()
    await expect(page.get_by_role("status")).to_contain_text("can't reach the bot")
    await web_chat.start()
    await another.click()
    await expect(page.get_by_role("img", name="Caption: Joke number 2")).to_be_visible()


async def test_friends_play_a_battle_at_one_page_which_keeps_the_time(web_chat, page):
    await page.clock.install()
    async with page.expect_file_chooser() as chooser:
        await page.get_by_role("button", name="Battle").click()
    await (await chooser.value).set_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": PHOTO}
    )
    player, log, status = (
        page.get_by_label("Playing as"),
        page.get_by_role("log"),
        page.get_by_role("status"),
    )
    await player.fill("<b>Bob")
    await page.get_by_role("button", name="Enter a caption").click()
    await page.get_by_role("dialog").get_by_role("textbox").fill("hush | hush")
    await page.keyboard.press("Enter")
    await expect(status).to_contain_text("You're in")
    await expect(log).not_to_contain_text("hush")

    await page.clock.fast_forward("05:02")
    await expect(log).to_contain_text("HUSH / HUSH")
    number = re.search(r"(\d)\. HUSH", await log.inner_text())[1]
    for name, answer in [("<b>Bob", "your own entry"), ("", "You voted for")]:
        await player.fill(name)
        await page.get_by_role("button", name=number, exact=True).click()
        await expect(status).to_contain_text(answer)
    await page.clock.fast_forward("05:02")
    await expect(memes(page)).to_contain_text("<b>Bob wins")
    assert web_chat.maker.orders[-1].picture == PHOTO


async def test_the_dashboard_shows_rates_versions_and_captions(web_chat, page):
    await page.set_viewport_size({"width": 320, "height": 640})
    await page.goto(f"{web_chat.adapter.address}/dashboard")
    await expect(page.locator("#trend")).to_contain_text("No votes")
    web_chat.maker.opening = "<i>Joke"
    for words, emoji in [("", "🤣"), ("", "👎"), ("my own words", "🤣")]:
        await web_chat.react(await web_chat.meme(words), emoji)
    await page.reload()
    await expect(page.get_by_role("img", name="It is 50% over the last seven")).to_be_visible()
    await expect(page.locator("#versions")).to_have_text("v150%2 votes, 2 memes")
    await expect(page.locator("#best li")).to_contain_text(["<i>Joke / number 1"])
    await expect(page.locator("#worst li")).to_contain_text(["<i>Joke / number 2"])
    assert not await page.evaluate(TOO_WIDE)
