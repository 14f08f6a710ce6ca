// The header and the tiles, kept up to date from /summary.

import { byId, count, duration, element, poll, rate, sum, write } from "./parts.js";
import { routeCard } from "./routes.js";

const TREND_POINTS = 60;
const rates = [];

function showState(state, problems) {
  write("state", state);
  document.body.dataset.state = state;
  byId("problems").replaceChildren(...problems.map((problem) => element("li", "", problem)));
}

function showTrend(latest) {
  rates.push(latest);
  rates.splice(0, rates.length - TREND_POINTS);
  const top = Math.max(...rates, 1) * 1.15;
  const step = 120 / Math.max(rates.length - 1, 1);
  const points = rates.map((value, place) => `L${place * step},${40 - (40 * value) / top}`);
  // The outline closes outside the picture, so only its top is seen.
  byId("trend").setAttribute("d", `M-5,45 V${40 - (40 * rates[0]) / top} ${points.join(" ")} H125 V45 Z`);
}

/** A total and its parts. A part that is null is unknown, and so then is the total. */
function showCounts(id, entries) {
  const figure = (numbers) => (numbers.includes(null) ? "unknown" : count(sum(numbers)));
  write(id, figure(entries.map(([, number]) => number)));
  write(`${id}-note`, entries.map(([name, number]) => `${name} ${figure([number])}`).join(" · "));
}

function showLag({ lag, state }) {
  if (Object.keys(lag).length) return showCounts("lag", Object.entries(lag));
  write("lag", "unknown");
  write("lag-note", state === "idle" ? "no partitions assigned" : "no figure from Kafka");
}

function showAlerts(routes) {
  const rules = routes.flatMap((route) => Object.entries(route.alerts));
  showCounts("alerts", rules);
  if (!rules.length) write("alerts-note", "no rules");
}

poll("summary", 1000, (summary) => {
  if (!summary) return showState("unreachable", ["The worker does not answer. These are its last figures."]);
  const { pace, routes } = summary;
  // To the health check, a worker with no lag is idle however fast the records come.
  showState(summary.state === "idle" && pace.rate > 0 ? "working" : summary.state, summary.problems);
  write("uptime", `up ${duration(summary.uptime)}`);
  write("rate", rate(pace.rate));
  showTrend(pace.rate);
  write("latency", duration(pace.p50));
  write("latency-note", pace.p99 === null ? "no recent records" : `99% within ${duration(pace.p99)}`);
  showLag(summary);
  showAlerts(routes);
  byId("routes").replaceChildren(...routes.map(routeCard));
});
