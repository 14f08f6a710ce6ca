// One route's card: the funnel, the label mix, reject rates and mentions.

import { count, duration, element, percent, rate, sum, tone } from "./parts.js";

const LABELS_SHOWN = 7;
const STAGES = {
  hmm: "the gate, which labels objective text neutral",
  nb: "naive Bayes, for the clear cases",
  svm: "a linear SVM, for what NB is unsure of",
  net: "a small neural network, for what the SVM is unsure of",
};
const REJECTS = {
  objective: "no opinion, so labelled neutral",
  low_margin: "too close for NB, so passed on",
  uncertain: "published as a guess",
  empty: "no text to judge",
  dead_letter: "could not be read",
};

const seenIn = (counts) => Object.entries(counts).filter(([, number]) => number);

function piece(className, start, width) {
  const made = element("i", className);
  Object.assign(made.style, { left: `${start * 100}%`, width: `${width * 100}%` });
  return made;
}

/** `meaning` stands under the row, and `hint` shows under the pointer. */
function row(name, pieces, figure, hint, meaning) {
  // A long name wraps after an underscore.
  const words = name.split(/(?<=_)/).flatMap((word) => [word, element("wbr", "")]);
  const parts = [element("span", "name", words), element("span", "bar", pieces), element("b", "", figure)];
  const made = element("div", "row", parts, meaning && element("small", "quiet", meaning));
  return Object.assign(made, { title: hint });
}

function block(name, title, rows) {
  return rows.length > 0 && element("div", `block ${name}`, element("h3", "", title), rows);
}

/** Each bar is as wide as what reached the stage, and solid for what the stage decided. */
function funnel(decided) {
  const total = sum(Object.values(decided)) || 1;
  let before = 0;
  return Object.entries(decided).map(([stage, number]) => {
    const share = number / total;
    const pieces = [piece(`${stage} faint`, before, number || before ? 1 - before : 0), piece(stage, before, share)];
    before += share;
    return row(stage.toUpperCase(), pieces, percent(share), `${count(number)} decided`, STAGES[stage]);
  });
}

function labelMix(labels) {
  const entries = seenIn(labels).sort(([, first], [, second]) => second - first);
  const total = sum(Object.values(labels));
  if (entries.length > LABELS_SHOWN) {
    const rest = entries.splice(LABELS_SHOWN - 1);
    entries.push([`${rest.length} more`, sum(rest.map(([, number]) => number)), "empty"]);
  }
  return entries.map(([label, number, colour = tone(label)]) =>
    row(label, [piece(colour, 0, number / total)], percent(number / total), `${label}: ${count(number)}`),
  );
}

function rejectRates(rejects) {
  const worthShowing = ([reason, { share }]) => reason !== "empty" || share > 0;
  return Object.entries(rejects)
    .filter(worthShowing)
    .map(([reason, { share, expected }]) => {
      const name = reason.replace("_", " ");
      const pieces = [piece(reason === "dead_letter" ? "negative" : "uncertain", 0, share)];
      if (expected === null) return row(name, pieces, percent(share), name, REJECTS[reason]);
      const hint = `The model expected ${percent(expected)}`;
      return row(name, [...pieces, piece("tick", expected, 0)], percent(share), hint, REJECTS[reason]);
    });
}

function mentions(subjects) {
  return Object.entries(subjects).map(([subject, labels]) => {
    const total = sum(Object.values(labels));
    const seen = seenIn(labels);
    let before = 0;
    const pieces = seen.map(([label, number]) => {
      const made = piece(tone(label), before / total, number / total);
      before += number;
      return made;
    });
    return row(subject, pieces, count(total), seen.map(([label, n]) => `${label} ${count(n)}`).join(", "));
  });
}

export function routeCard(route) {
  const { pace } = route;
  const figures = `${count(route.records)} read · ${rate(pace.rate)} a second · p99 ${duration(pace.p99)}`;
  const heading = [element("h2", "", route.name), element("code", "quiet", route.model)];
  const blocks = [
    block("funnel", "Decided by", funnel(route.decided)),
    block("rejects", "Reject rates", rejectRates(route.rejects)),
    block("labels", "Labels", labelMix(route.labels)),
    block("mentions", "Mentions", mentions(route.mentions)),
  ];
  return element(
    "section",
    "card route",
    element("div", "heading", heading, element("span", "quiet", figures)),
    element("div", "blocks", blocks),
  );
}
