// The demo's stream of messages, and the box that sends one.

import { byId, element, percent, poll, tone } from "./parts.js";

const ROWS = 30;
let rows = new Map();
/** The id of the typed message whose way through Kafka is shown. */
let awaited = null;
let replied = null;

/** Offsets count code points, as `Array.from` does. */
function marked(text, phrases) {
  const characters = Array.from(text);
  const parts = [];
  let done = 0;
  for (const { start, end, weight } of phrases.toSorted((first, second) => first.start - second.start)) {
    if (start < done || end > characters.length) continue;
    const mark = element("mark", weight > 0 ? "for" : "against", characters.slice(start, end).join(""));
    mark.title = `weight ${weight.toFixed(2)}`;
    parts.push(characters.slice(done, start).join(""), mark);
    done = end;
  }
  return [...parts, characters.slice(done).join("")];
}

function messageRow({ text, result, mentions, own }, rules = []) {
  const sure = result.status === "labelled";
  const label = result.label ? result.label + (sure ? "" : "?") : result.status;
  const tags = [
    own && element("span", "pill nb", "yours"),
    ...rules.map((rule) => element("span", "pill alert negative", `alert: ${rule}`)),
    ...mentions.map((subject) => element("span", "pill neutral", subject)),
  ];
  return element(
    "li",
    `message ${tone(sure ? result.label : result.status)}`,
    element("span", "pill", label),
    element("p", "", element("bdi", "", marked(text, result.evidence?.phrases ?? [])), tags),
    element("span", "quiet", result.stage && `${result.stage.toUpperCase()} ${percent(result.confidence)}`),
  );
}

function reply(note, ...more) {
  byId("reply").replaceChildren(...more, element("p", "quiet", note));
}

poll("stream", 400, (stream) => {
  if (!stream) return;
  const { messages, rules } = stream;
  // A row is made once, unless its alert comes after it.
  const keyOf = ({ source }) => `${source} ${rules[source]}`;
  const typed = messages.findLast((message) => message.id === awaited);
  if (typed && keyOf(typed) !== replied) {
    replied = keyOf(typed);
    const way = `Kafka ${typed.source} → route ${typed.route} → ${typed.result.model} → Kafka → this page`;
    reply(way, element("ol", "", messageRow(typed, rules[typed.source])));
  }
  if (byId("stream").matches(":hover") && rows.size) return; // Holds still for a reader.
  const rowOf = (message) => rows.get(keyOf(message)) ?? messageRow(message, rules[message.source]);
  rows = new Map(messages.slice(-ROWS).map((message) => [keyOf(message), rowOf(message)]));
  byId("stream").replaceChildren(...[...rows.values()].reverse());
});

byId("try").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { topic, text } = event.target.elements;
  const body = JSON.stringify({ topic: topic.value, text: text.value });
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  const response = await fetch("send", request).catch(() => null);
  awaited = null;
  if (!response) return reply("The demo has ended. `tingfeng demo --stay` keeps it up.");
  if (!response.ok) return reply(await response.text());
  awaited = (await response.json()).id;
  reply(`On its way to the topic ${topic.value}…`);
  text.value = "";
});
