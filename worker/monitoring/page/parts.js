// What the page's scripts share.

/** An element. Strings among its children become text, never markup. */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const byId = (id) => document.getElementById(id);
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const count = (number) => Math.round(number).toLocaleString("en");
export const rate = (number) => (number < 100 ? number.toFixed(1) : count(number));

export function write(id, text) {
  // A screen reader would announce the same words again.
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function percent(share) {
  return share > 0 && share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`;
}

export function duration(seconds) {
  if (seconds === null) return "–";
  if (seconds < 1) return `${count(seconds * 1000)} ms`;
  if (seconds < 120) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 7200 ? `${count(seconds / 60)} min` : `${count(seconds / 3600)} h`;
}

/** The class that colours a label. Intents share one colour. */
export function tone(label) {
  return ["positive", "negative", "neutral", "uncertain", "empty"].includes(label) ? label : "intent";
}

/** Call `show` with the JSON at `path` again and again, or with null while the worker does not answer. */
export async function poll(path, milliseconds, show) {
  const answer = await fetch(path, { signal: AbortSignal.timeout(5000) })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  setTimeout(poll, milliseconds, path, milliseconds, show);
  show(answer);
}
