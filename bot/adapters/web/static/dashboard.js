// Draws the operator's page from /api/dashboard.

import { element } from "./elements.js";

const HEIGHT = 250, LEFT = 42, RIGHT = 14, TOP = 10, BOTTOM = 28;
const FEWEST_DAYS = 14;

const percent = (rate) => (rate === null ? "–" : `${Math.round(100 * rate)}%`);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const quiet = (text, tag = "span") => element(tag, { className: "quiet" }, text);
const dated = (day) => new Date(day.label).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });

function fill(id, nodes, whenEmpty) {
  const holder = document.getElementById(id);
  holder.replaceChildren(...(nodes.length ? nodes : [quiet(whenEmpty, holder.matches("ol") ? "li" : "p")]));
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function tile(title, figure, note) {
  return element("div", {}, element("dt", {}, title), element("dd", { className: "figure" }, figure), quiet(note, "dd"));
}

function tiles({ total, members, weeks }) {
  const [now, before] = [weeks.at(-1), weeks.at(-8)];
  return [
    tile("Last seven days", percent(now.rate), before.votes ? `${percent(before.rate)} the week before` : counted(now.votes, "vote")),
    tile("All time", percent(total.rate), counted(total.votes, "vote")),
    tile("Members' captions", percent(members.rate), counted(members.votes, "vote")),
    tile("Memes", (total.memes + members.memes).toLocaleString("en"), `${total.memes.toLocaleString("en")} by the bot`),
  ];
}

function trend(figures, width) {
  const firstVoted = figures.days.findIndex((day) => day.votes);
  if (firstVoted < 0) return [];
  const first = Math.min(firstVoted, figures.days.length - FEWEST_DAYS);
  const [days, weeks] = [figures.days.slice(first), figures.weeks.slice(first)];
  const x = (at) => LEFT + (at * (width - LEFT - RIGHT)) / (days.length - 1);
  const y = (rate) => TOP + (1 - rate) * (HEIGHT - TOP - BOTTOM);
  const most = Math.max(...days.map((day) => day.votes));
  const step = Math.ceil(days.length / (width / 110));

  const label = `The laugh rate of the last ${days.length} days. It is ${percent(weeks.at(-1).rate)} over the last seven.`;
  const chart = shape("svg", { width, height: HEIGHT, role: "img", "aria-label": label });
  for (const rate of [0, 0.25, 0.5, 0.75, 1]) {
    chart.append(shape("line", { x1: LEFT, x2: width - RIGHT, y1: y(rate), y2: y(rate) }));
    chart.append(shape("text", { x: LEFT - 10, y: y(rate) + 4, "text-anchor": "end" }, percent(rate)));
  }
  days.forEach((day, at) => {
    if ((days.length - 1 - at) % step === 0) {
      chart.append(shape("text", { x: x(at), y: HEIGHT - 4, "text-anchor": "middle" }, dated(day)));
    }
    if (day.votes) {
      const tip = shape("title", {}, `${dated(day)}: ${percent(day.rate)} of ${counted(day.votes, "vote")}`);
      chart.append(shape("circle", { cx: x(at), cy: y(day.rate), r: 3 + 4 * Math.sqrt(day.votes / most) }, tip));
    }
  });
  const moves = weeks.map((week, at) => (week.votes ? `${weeks[at - 1]?.votes ? "L" : "M"}${x(at)} ${y(week.rate)}` : ""));
  chart.append(shape("path", { d: moves.join("") }));
  return [chart];
}

function version(score) {
  const filled = element("span");
  filled.style.width = `${100 * score.rate}%`;
  const bar = element("span", { className: "bar" }, filled);
  const basis = quiet(`${counted(score.votes, "vote")}, ${counted(score.memes, "meme")}`);
  return element("li", {}, element("span", {}, score.label), bar, element("strong", {}, percent(score.rate)), basis);
}

function caption(score) {
  const words = element("span", { dir: "auto" }, score.label.replace(" | ", " / "));
  return element("li", {}, words, quiet(`😂 ${score.laughs}\u2002😐 ${score.groans}`));
}

try {
  const figures = await (await fetch("/api/dashboard")).json();
  fill("tiles", tiles(figures));
  fill("versions", figures.versions.map(version), "No memes yet.");
  fill("best", figures.best.map(caption), "No caption has more laughs than groans yet.");
  fill("worst", figures.worst.map(caption), "No caption has more groans than laughs yet.");
  const holder = document.getElementById("trend");
  const drawTrend = () => fill("trend", trend(figures, holder.clientWidth), `No votes in the last ${figures.days.length} days.`);
  drawTrend();
  addEventListener("resize", drawTrend);
} catch {
  document.getElementById("lead").textContent = "I can't reach the bot. Is “memebot serve” still running?";
}
