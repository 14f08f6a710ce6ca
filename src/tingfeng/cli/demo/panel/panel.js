// The demo's feed of messages, and the box that sends one.

import { entryRow } from "./entries.js";
import { byId, count, poll, write } from "./parts.js";

const ROWS = 30;
const AWAY = "The demo has ended or is restarting. `tingfeng demo --stay` keeps it up.";
const form = byId("try");
let maxChars = Infinity;
/** The id of the message that was sent last, until its result comes. */
let awaited = null;
let pressed = false;
let pointedAt = false;

/** A function that shows entries in a list, newest first. A row is made once, so a selection in it lasts. */
function listOf(id, makeRow) {
  let rows = new Map();
  return (entries) => {
    const keyed = entries.map((entry) => [JSON.stringify(entry), entry]).reverse();
    rows = new Map(keyed.map(([key, entry]) => [key, rows.get(key) ?? makeRow(entry)]));
    const list = byId(id);
    const wanted = [...rows.values()];
    for (const row of [...list.children]) if (!wanted.includes(row)) row.remove();
    wanted.forEach((row, place) => list.children[place] === row || list.insertBefore(row, list.children[place]));
  };
}

const showFeed = listOf("feed", entryRow);
const showTyped = listOf("typed", (entry) =>
  entryRow(entry, `Kafka ${entry.source} → route ${entry.route} → ${entry.result.model} → Kafka → this page`),
);

function note(text, kind = "quiet") {
  write("note", text);
  byId("note").className = kind;
}

function showPause() {
  const state = pressed ? "Paused. Messages still flow." : pointedAt ? "Paused under the pointer." : "Newest first";
  write("feed-state", state);
  write("pause", pressed ? "Resume" : "Pause");
  byId("feed-bar").classList.toggle("paused", pressed || pointedAt);
}

function togglePause() {
  pressed = !pressed;
  showPause();
}

async function send(topic, text) {
  const length = Array.from(text).length;
  if (length > maxChars) {
    return note(`Not sent: this is ${count(length)} characters, and the demo takes up to ${maxChars}.`, "refused");
  }
  const body = JSON.stringify({ topic, text });
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  try {
    const response = await fetch("send", { ...request, signal: AbortSignal.timeout(10_000) });
    if (!response.ok) return note(await response.text(), "refused");
    awaited = (await response.json()).id;
  } catch {
    return note(AWAY, "refused");
  }
  note(`On its way to the topic ${topic}…`);
  if (form.text.value === text) form.text.value = "";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.send.disabled || !form.text.value) return;
  form.send.disabled = true;
  awaited = null;
  await send(form.topic.value, form.text.value);
  form.send.disabled = false;
});

form.text.addEventListener("keydown", (event) => {
  // An input method uses Enter to choose a word. Safari tells that only by the key code.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  form.requestSubmit();
});

byId("pause").addEventListener("click", togglePause);
// A finger cannot hover, so a tap stands for the button.
byId("feed").addEventListener("pointerup", (event) => event.pointerType !== "mouse" && togglePause());
for (const type of ["pointerenter", "pointerleave"]) {
  byId("feed").addEventListener(type, (event) => {
    pointedAt = type === "pointerenter" && event.pointerType === "mouse";
    showPause();
  });
}

showPause();
poll("feed", 400, (feed) => {
  if (!feed) {
    if (awaited) note(AWAY, "refused");
    awaited = null;
    return;
  }
  maxChars = feed.max_chars;
  const arrived = feed.typed.some((entry) => entry.id === awaited);
  if (arrived) awaited = null;
  if (arrived || byId("note").textContent === AWAY) note("");
  showTyped(feed.typed);
  if (!(pressed || pointedAt) || !byId("feed").children.length) showFeed(feed.entries.slice(-ROWS));
});
