import { methodOf, valuesOf } from "./forms.js";
import { address, api, ask, attempt, button, byId, card, caveats, count, element, fill, load, methodText, query } from "./page.js";
import { draw, plotArea, saveImage } from "./plot.js";
import { readSelection } from "./selection.js";

const MOST_NAMED_COLUMNS = 14;

async function download(question, place, filename) {
  await attempt(place, async () => {
    fill(place, element("p.alert.alert-secondary", { role: "status" }, "Preparing the file"));
    const href = URL.createObjectURL(await (await ask("/api/matrix/csv", question)).blob());
    element("a", { href, download: filename }).click();
    URL.revokeObjectURL(href);
    fill(place);
  });
}

async function showMatrix() {
  const values = valuesOf(byId("question"));
  const question = Object.fromEntries(values);
  if (query.has("selected") || query.has("id")) question.id = query.has("id") ? query.getAll("id") : readSelection();
  const result = await api("/api/matrix/heatmap", question);
  const [area, outcome] = [plotArea("The matrix of similarities"), element("div")];
  const saved = { ...question, id: result.rows };
  const tools = element(
    "span.d-inline-flex.flex-wrap.align-items-center.gap-2",
    {},
    "Drag to zoom, double-click to go back, click a cell to see why.",
    button("outline-primary", "Download CSV", () => download(saved, outcome, "similarity.csv")),
    result.unproven > 0 && button("outline-primary", "Download upper bounds", () => download({ ...saved, upper: true }, outcome, "similarity.upper.csv")),
    button("outline-primary", "Download image", () => attempt(outcome, () => saveImage(area, "similarity"))),
  );
  const method = element("p.small.text-secondary", {}, `Similarity by ${methodText(result)}`);
  fill(byId("matrix"), caveats(result.caveats), outcome, card(count(result.rows.length, "structure"), tools, area), method);

  // The columns are in the order of the rows, and their names would take half the height of a laptop's screen.
  if (result.rows.length > MOST_NAMED_COLUMNS) result.figure.layout.xaxis.showticklabels = false;

  // The first click of a double-click must not leave the page.
  let leaving;
  const { rows, columns } = result.figure.layout.meta;
  await draw(area, result.figure, ({ pointIndex: [row, column] }) => {
    const pair = [["a", result.rows[rows[row]]], ["b", result.columns[columns[column]]]];
    clearTimeout(leaving);
    leaving = setTimeout(() => (location = address("/pair", [...pair, ...methodOf(values)])), 350);
  });
  area.on("plotly_doubleclick", () => setTimeout(() => clearTimeout(leaving)));
}

if (byId("matrix")) load(byId("matrix"), "Scoring every pair", showMatrix);
