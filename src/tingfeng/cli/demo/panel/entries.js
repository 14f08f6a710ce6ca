// One message as a row: its label, its text with the evidence marked, and what they mean.

import { element, percent, tone } from "./parts.js";

/** Characters `from` to `to`, with the words that fired an alert in bold. */
function stretch(characters, fired, from, to) {
  const parts = [];
  for (let start = from, end = from + 1; end <= to; end++) {
    if (end < to && fired[end] === fired[start]) continue;
    const text = characters.slice(start, end).join("");
    parts.push(fired[start] ? element("b", "fired", text) : text);
    start = end;
  }
  return parts;
}

/** Offsets count code points, as `Array.from` does. */
function marked(text, phrases, spans) {
  const characters = Array.from(text);
  const fired = characters.map((_, place) => spans.some(([start, end]) => start <= place && place < end));
  const parts = [];
  let done = 0;
  for (const { start, end, weight } of phrases.toSorted((first, second) => first.start - second.start)) {
    if (start < done || end > characters.length) continue;
    const mark = element("mark", weight > 0 ? "for" : "against", stretch(characters, fired, start, end));
    mark.title = `weight ${weight.toFixed(2)}`;
    parts.push(...stretch(characters, fired, done, start), mark);
    done = end;
  }
  return [...parts, ...stretch(characters, fired, done, characters.length)];
}

function explanations({ result, alerts }) {
  const ofStatus = {
    uncertain: "“?” marks a guess: the model is too unsure, and publishes it as uncertain.",
    empty: "Nothing to judge: links and @mentions are left out, and no words remain.",
  };
  const ofAlert = ([rule, { words, denied }]) => {
    const cause = words.length ? `it holds “${words.join("”, “")}”` : `it is labelled ${result.label}`;
    const denial = denied ? " The text denies it, so the alert is marked as denied." : "";
    return `The rule “${rule}” published an alert, because ${cause}.${denial}`;
  };
  return [ofStatus[result.status], ...Object.entries(alerts).map(ofAlert)].filter(Boolean);
}

/** `notes` go under the text, after those that explain the result. */
export function entryRow(entry, ...notes) {
  const { text, result, mentions, own, alerts } = entry;
  const sure = result.status === "labelled";
  const label = result.label ? result.label + (sure ? "" : "?") : result.status;
  const spans = Object.values(alerts).flatMap((trigger) => trigger.spans);
  const tags = [
    own && element("span", "pill nb", "yours"),
    ...Object.keys(alerts).map((rule) => element("span", "pill alert negative", `alert: ${rule}`)),
    ...mentions.map((subject) => element("span", "pill neutral", `mentions ${subject}`)),
  ];
  return element(
    "li",
    `message ${tone(sure ? result.label : result.status)}`,
    element("span", "pill", label),
    element("p", "text", element("bdi", "", marked(text, result.evidence?.phrases ?? [], spans)), tags),
    element("span", "quiet", result.stage && `${result.stage.toUpperCase()} ${percent(result.confidence)}`),
    [...explanations(entry), ...notes].map((note) => element("p", "quiet why", note)),
  );
}
