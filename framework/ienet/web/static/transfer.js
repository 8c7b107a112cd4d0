import { valuesOf } from "./forms.js";
import { address, api, byId, card, caveats, chip, element, fill, link, load, methodText, quiet, score } from "./page.js";

/** The other algorithms score this many of the sources, since a search can take a second a pair. */
const MOST_SIDE_BY_SIDE = 20;

const panel = byId("sources");
const leftOut = (aspects) => `without ${aspects.join(", ")}`;

function bar({ similarity, upper, suitable }, threshold) {
  const [bound, solid, line] = ["span.bound", "span", "i"].map((selector) => element(selector));
  bound.style.width = `${100 * (upper ?? 0)}%`;
  solid.style.width = `${100 * similarity}%`;
  line.style.left = `${100 * threshold}%`;
  return element(suitable ? "div.bar" : "div.bar.unsuitable", { "aria-hidden": true }, bound, solid, line);
}

function verdict({ suitable, upper, left_out: aspects }, threshold) {
  if (aspects.length) return chip(leftOut(aspects), "caution");
  return suitable ? chip("suitable", "strong") : upper >= threshold ? chip("undecided", "caution") : chip("below");
}

function sourceRow(subject, source, place, { network, threshold }, cells) {
  const [population, name] = source.id.match(/^([^/]*)\/(.*)$/s).slice(1);
  const why = address("/pair", { a: subject, b: source.id, network });
  return element(
    "tr",
    {},
    element("td.number.text-secondary", {}, place + 1),
    element("td.two-lines", {}, link(source.id, name), element("div.small.text-secondary.text-break", {}, population)),
    element("td", {}, source.has_data ? chip("has data", "good") : element("span.text-secondary", {}, "none")),
    element("td.number.fw-semibold", {}, element("a", { href: why, title: "Why?" }, score(source.similarity, source.upper))),
    element("td.w-25", {}, bar(source, threshold)),
    element("td", {}, verdict(source, threshold)),
    cells,
  );
}

/** Fill one column with another method's scores of the same sources. */
async function scoreBeside(subject, ids, method, cells, notes) {
  try {
    const result = await api("/api/matrix", { id: [subject], against: ids, ...method });
    ids.forEach((id, place) => {
      const aspects = result.left_out.find(({ columns }) => columns.includes(id))?.aspects;
      const text = score(result.similarity[0][place], result.upper?.[0][place]);
      const href = address("/pair", { a: subject, b: id, ...method });
      fill(cells[place], element("a", { href, title: "Why?" }, text), aspects && element("div.small", {}, leftOut(aspects)));
    });
  } catch (error) {
    for (const cell of cells) fill(cell, element("span.text-secondary", {}, "no score"));
    notes.append(...caveats([`${Object.values(method)[0]}: ${error.message}`]));
  }
}

async function showSources() {
  const values = valuesOf(byId("question"));
  const asked = { threshold: 0.5, ...Object.fromEntries(values) };
  const found = await api(address("/api/nearest", values));
  const title = ["Nearest to ", link(found.id)];
  if (!found.sources.length) {
    fill(panel, caveats(found.caveats), card(title, "", quiet("No other structure in this network passes the filters.")));
    return;
  }
  const others = JSON.parse(panel.dataset.others);
  const ids = found.sources.slice(0, MOST_SIDE_BY_SIDE).map(({ id }) => id);
  const waiting = () => element("span.text-secondary", { "aria-label": "scoring" }, "…");
  const columns = others.map(() => found.sources.map((_, place) => element("td.number", {}, place < ids.length && waiting())));
  const rows = found.sources.map((source, place) => sourceRow(found.id, source, place, asked, columns.map((cells) => cells[place])));
  const line = element("td", { colspan: 6 + others.length }, `Threshold ${asked.threshold}: the sources below are not known to reach it.`);
  const suitable = found.sources.findLastIndex((source) => source.suitable) + 1;
  if (suitable < rows.length) rows.splice(suitable, 0, element("tr.threshold", {}, line));

  const heading = (selector, text, more) => element(selector, { scope: "col", ...more }, text);
  const head = element(
    "tr",
    {},
    [heading("th.number.tick", "Rank"), heading("th", "Source"), heading("th", "Data"), heading("th", `Similarity in ${asked.network}`, { colspan: 3 })],
    others.map((method) => heading("th.number", Object.values(method)[0])),
  );
  const sources = element("table.table.table-hover.align-middle", {}, element("thead", {}, head), element("tbody", {}, rows));
  const notes = element("div");
  const partial = found.sources.some((source) => source.left_out.length)
    ? ["Some sources were compared without something that the two models do not both describe. Knowing less raises a score, so they come last and do not count as suitable."]
    : [];
  const hint = `Ranked by ${methodText(found)}. A range runs from the best match found to a proven upper bound.`;
  fill(panel, caveats([...found.caveats, ...partial]), card(title, "Click any score to see why.", element("div.table-responsive", {}, sources)), notes);
  panel.append(element("p.small.text-secondary", {}, hint, found.sources.length > ids.length && ` Other algorithms score the first ${ids.length}.`));
  return async () => {
    for (const [place, method] of others.entries()) await scoreBeside(found.id, ids, method, columns[place].slice(0, ids.length), notes);
  };
}

if (panel) {
  let scoreOthers;
  await load(panel, "Finding the nearest structures", async () => (scoreOthers = await showSources()));
  await scoreOthers?.();
}
