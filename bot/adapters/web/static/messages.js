// Draws the conversation.

import { element } from "./elements.js";

const EMOJI = { "🤣": "Hilarious", "❤️": "Love it", "🔥": "Fire", "🥱": "Boring", "👎": "Thumbs down" };
const log = document.getElementById("log");
const RETRY_SECONDS = 15;
let noticeTimer;

export const player = document.getElementById("player");
export const isMeme = (change) => change.buttons.flat().some((button) => button.data.startsWith("/funny "));

export function askSecretly(question) {
  const dialog = document.getElementById("question");
  const box = Object.assign(dialog.querySelector("input"), { placeholder: question.hint, maxLength: question.max_chars });
  document.getElementById("asked").textContent = question.title;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      resolve(dialog.returnValue === "send" ? box.value : null);
      box.value = "";
    };
  });
}

function append(node) {
  document.getElementById("welcome").hidden = true;
  notice(""); // it would cover the new message
  log.append(node);
  node.scrollIntoView({ block: "end" });
  return node;
}

export function notice(text) {
  const line = document.getElementById("notice");
  line.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (line.textContent = ""), 4000 + 40 * text.length);
}

export function addMine(text, picture) {
  const message = element("article", { className: "mine", ariaLabel: "You" });
  if (picture) {
    const preview = element("img", { src: URL.createObjectURL(picture), alt: "Your picture" });
    // A browser cannot show every format that the bot reads.
    preview.onerror = () => preview.replaceWith(element("p", {}, `📎 ${picture.name}`));
    message.append(preview);
  }
  if (text) message.append(element("p", { dir: "auto" }, text));
  append(message);
}

export function addWaiting() {
  const words = element("p", {}, "Thinking");
  const slow = "Still on it. The first start downloads the models";
  setTimeout(() => (words.textContent = slow), 8000);
  return append(element("div", { className: "waiting" }, words));
}

export function addTheirs(change, { press, react }) {
  const message = element("article", { className: "theirs", id: change.id, ariaLabel: "memebot" });
  const picture = change.file && pictureOf(change.file);
  const reported = change.about && document.getElementById(change.about)?.querySelector("img");
  if (picture) message.append(picture);
  if (reported) message.append(element("img", { className: "quote", src: reported.src, alt: reported.alt }));
  if (change.text) message.append(element("p", {}, change.text));
  if (change.buttons.length) message.append(element("div", { className: "buttons" }));
  if (picture && isMeme(change)) {
    message.append(reactionsFor(change, picture.src, react));
  }
  message.classList.toggle("pictured", Boolean(picture));
  message.classList.toggle("meme", isMeme(change));
  redraw(message, change, press);
  return append(message);
}

export function redraw(message, change, press) {
  if (change.text) message.querySelector("p").textContent = change.text;
  const holder = message.querySelector(".buttons");
  const focused = [...message.querySelectorAll("button")].indexOf(document.activeElement);
  const buttonFor = (button) => {
    const node = element("button", { onclick: () => press(change.id, button) }, button.label);
    // A game's clock. It tries again while the bot is away or busy, until the button is gone.
    const whenDue = async () => {
      if (!node.isConnected) return;
      await press(change.id, button, true);
      setTimeout(whenDue, RETRY_SECONDS * 1000);
    };
    if (button.dueIn) setTimeout(whenDue, (button.dueIn + 1) * 1000);
    return node;
  };
  holder?.replaceChildren(...change.buttons.map((row) => element("div", {}, ...row.map(buttonFor))));
  message.querySelectorAll("button")[focused]?.focus();
}

export function remove(message) {
  const source = message.querySelector("img")?.src;
  if (message.contains(document.activeElement)) document.getElementById("text").focus();
  for (const image of log.querySelectorAll(".quote")) {
    if (image.src === source) image.closest("article").remove();
  }
  message.remove();
  URL.revokeObjectURL(source);
}

function pictureOf({ base64, type, width, height, alt }) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return element("img", { src: URL.createObjectURL(new Blob([bytes], { type })), width, height, alt });
}

function reactionsFor(change, source, react) {
  const row = element("div", { className: "reactions", role: "group", ariaLabel: "Reactions" });
  const choices = new Map(); // by player
  const who = () => player.value.trim().toLowerCase();
  let sending = Promise.resolve(); // in order, because each request carries the whole set
  for (const [emoji, name] of Object.entries(EMOJI)) {
    const button = element("button", { ariaLabel: name, title: name, ariaPressed: "false" }, emoji);
    const toggle = async () => {
      const [name, chosen] = [who(), choices.get(who()) ?? []];
      const wanted = chosen.includes(emoji) ? chosen.filter((other) => other !== emoji) : [...chosen, emoji];
      if (await react(change.id, wanted)) choices.set(name, wanted);
      showChoice();
    };
    const showChoice = () => (button.ariaPressed = String(Boolean(choices.get(who())?.includes(emoji))));
    player.addEventListener("input", showChoice);
    button.onclick = () => (sending = sending.then(toggle));
    row.append(button);
  }
  row.append(element("a", { href: source, download: change.file.name }, "Save"));
  return row;
}
