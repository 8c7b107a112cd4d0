import { valuesOf } from "./forms.js";
import { address, api, byId, card, caveats, count, element, fill, link, load, methodText, score, table } from "./page.js";
import { draw, plotArea } from "./plot.js";

const MOST_NAMES = 4;
const SIDES = ["a", "b"];

/** A node, by the source elements behind it. */
function names({ name, elements }) {
  const all = elements.length ? elements : [name];
  const shown = all.length > MOST_NAMES ? [...all.slice(0, MOST_NAMES - 1), `${all.length - MOST_NAMES + 1} more`] : all;
  return element("span.text-break", { title: all.join(", ") }, shown.join(" + "));
}

const scrolling = (headers, rows) => element("div.scroll", { tabindex: 0 }, table(headers, rows));

function shares(pair) {
  return SIDES.map((side) => {
    const rows = pair.shares[side].map((node) => [names(node), node.label, node.share.toFixed(4)]);
    return card(`Shares in ${side.toUpperCase()}`, "They add up to the score.", scrolling(["Element", "Label", "#Share"], rows));
  });
}

function matches(pair) {
  const isWeighted = pair.matches.some(({ weight }) => weight !== 1);
  const matched = pair.matches.map(({ a, b, weight }) => [names(a), names(b), isWeighted ? weight.toFixed(3) : a.label]);
  const left = SIDES.flatMap((side) => pair.unmatched[side].map((node) => [side.toUpperCase(), names(node), node.label]));
  return [
    card("Matched", count(matched.length, "pair"), scrolling(["In A", "In B", isWeighted ? "#Weight" : "Label"], matched)),
    card("Left over", count(left.length, "element"), scrolling(["In", "Element", "Label"], left)),
  ];
}

async function showPair() {
  const pair = await api(address("/api/pair", valuesOf(byId("question"))));
  const areas = { a: plotArea("The graph of A"), b: plotArea("The graph of B"), ladder: plotArea("The ladder of scores", ".ladder") };
  const key = pair.shares ? "In the graphs, a node's area is its share of the score." : pair.matches ? "In the graphs, unmatched elements are faint." : "";
  const warnings = [
    pair.left_out.length && `Left out, as the two models do not both describe it: ${pair.left_out.join(", ")}.`,
    pair.upper > pair.similarity && "This score is not proven: the true one lies within the range shown.",
  ];
  const verdict = element(
    "div.card-body",
    {},
    element("div.score", {}, score(pair.similarity, pair.upper, 4)),
    element("p.small.text-secondary.mb-1", {}, `Similarity by ${methodText(pair)}`),
    pair.notes.map((note) => element("p.mb-0", {}, note)),
    element("p.mb-0", {}, pair.ladder && "The ladder reads one more attribute at each step. ", key),
  );
  fill(
    byId("pair"),
    caveats(warnings.filter(Boolean)),
    element("section.card", {}, pair.ladder ? element("div.columns.m-0", {}, verdict, areas.ladder) : verdict),
    element("div.columns", {}, SIDES.map((side) => card([`${side.toUpperCase()}: `, link(pair[side], pair[side].slice(pair[side].indexOf("/") + 1))], "", areas[side]))),
    pair.shares && element("div.columns", {}, shares(pair)),
    pair.matches && element("div.columns", {}, matches(pair)),
  );
  if (pair.ladder) {
    areas.ladder.style.height = `${44 + 22 * pair.ladder.length}px`;
    areas.ladder.setAttribute("aria-label", pair.ladder.map((step) => `${step.name} ${score(step.similarity)}`).join(", "));
    Object.assign(pair.figures.ladder.layout, { margin: { l: 10, r: 20, t: 10, b: 10 } }).xaxis.title = undefined;
  }
  for (const [name, figure] of Object.entries(pair.figures)) await draw(areas[name], figure);
}

if (byId("pair")) load(byId("pair"), "Comparing the two structures", showPair);
