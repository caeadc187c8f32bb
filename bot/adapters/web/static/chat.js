// Sends what the member does to the bot, and applies the changes that come back.

import { addMine, addTheirs, addWaiting, askSecretly, isMeme, notice, player, redraw, remove } from "./messages.js";

const [text, style, files, veil] = ["text", "style", "files", "veil"].map((id) => document.getElementById(id));
const originals = new Map(); // the bot keeps no pictures, so each meme's is sent again from here
const memes = [];

async function post(path, query, body) {
  try {
    const response = await fetch(`${path}?${new URLSearchParams(query)}`, { method: "POST", body });
    if (response.ok) return await response.json();
    notice(await response.text());
  } catch {
    notice("I can't reach the bot. Is “memebot serve” still running?");
  }
}

async function ask(query, picture, slow, quiet) {
  const waiting = slow ? addWaiting() : null;
  const changes = await post("/api/messages", { id: crypto.randomUUID(), player: player.value, ...query }, picture);
  waiting?.remove();
  for (const change of changes ?? []) {
    const message = document.getElementById(change.id);
    if (change.kind === "add") {
      addTheirs(change, { press, react });
      if (picture && change.buttons.length) originals.set(change.id, picture);
      if (picture && isMeme(change)) memes.push(change.id);
    } else if (change.kind === "ask") {
      const answer = await askSecretly(change.question);
      if (answer) await ask({ text: `/${change.question.action} ${answer}`, subject: change.id, pressed: true });
    } else if (change.kind === "notice" && !quiet) {
      notice(change.text);
    } else if (change.kind === "redraw" && message) {
      redraw(message, change, press);
    } else if (change.kind === "delete" && message) {
      remove(message);
      originals.delete(change.id);
    }
  }
}

function press(subject, button, byClock) {
  const picture = button.slow ? originals.get(subject) : undefined;
  return ask({ text: button.data, subject, pressed: true }, picture, button.slow, byClock);
}

function react(message, emojis) {
  return post("/api/reactions", [["message", message], ["player", player.value], ...emojis.map((emoji) => ["emoji", emoji])]);
}

const lastMeme = () => memes.findLast((id) => originals.has(id));

function styled(typed) {
  const words = typed.replace(/^\/meme(\s+|$)/i, "");
  return words.startsWith("/") || !style.value ? typed : `/meme ${style.value}: ${words}`;
}

// Typed words go with the last meme's picture, as a reply to that meme would.
function sendText(typed) {
  const subject = lastMeme();
  const picture = originals.get(subject);
  addMine(typed);
  return ask({ text: styled(typed), ...(subject && { subject }) }, picture, true);
}

async function sendPictures(pictures) {
  const typed = takeText();
  for (const picture of pictures) {
    addMine(typed, picture);
    await ask({ text: styled(typed) }, picture, true);
  }
}

function takeText() {
  const typed = text.value.trim();
  text.value = "";
  return typed;
}

// Words that have no picture yet stay in the box, and go with the one that is picked.
function lacksPicture(typed) {
  return !lastMeme() && !/^\/(?!(meme|poll|battle|describe)\b)/i.test(typed);
}

document.getElementById("composer").onsubmit = (event) => {
  event.preventDefault();
  if (lacksPicture(text.value.trim())) files.click();
  else sendText(takeText() || "/meme");
};

document.addEventListener("click", ({ target }) => {
  const { pick, send, type } = target.closest("button")?.dataset ?? {};
  if (pick !== undefined) files.click();
  if (send && lacksPicture(send)) {
    text.value = send;
    files.click();
  } else if (send) {
    sendText(send);
  }
  if (type) {
    text.value = type;
    text.focus();
  }
});

files.onchange = () => {
  sendPictures([...files.files]);
  files.value = "";
};

document.addEventListener("paste", (event) => {
  if (!event.clipboardData.files.length) return;
  event.preventDefault();
  sendPictures([...event.clipboardData.files]);
});

document.addEventListener("dragenter", (event) => (veil.hidden = !event.dataTransfer.types.includes("Files")));
document.addEventListener("dragover", (event) => event.preventDefault());
veil.addEventListener("dragleave", () => (veil.hidden = true));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  veil.hidden = true;
  if (event.dataTransfer.files.length) sendPictures([...event.dataTransfer.files]);
  else notice("That was a link or text. Save the picture first, then drop the file.");
});
