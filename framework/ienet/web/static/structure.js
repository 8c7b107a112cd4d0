import "./forms.js";
import { follow } from "./job.js";
import { address, api, attempt, byId, count, element, fill, load, query, quiet, table } from "./page.js";
import { draw, plotArea } from "./plot.js";

const MOST_DETAILED = 20;

const id = query.get("id");
const about = (part, more = []) => api(address(`/api/structure${part}`, [...query, ...more]));
const rounded = (number) => (number == null ? "" : Number(number.toPrecision(4)).toLocaleString("en", { maximumSignificantDigits: 4 }));
const day = (nanoseconds) => (nanoseconds == null ? "" : new Date(nanoseconds / 1e6).toISOString().slice(0, 10));
const rows = [...document.querySelectorAll("#elements tbody tr")];
let described;

function showDetails(names) {
  const panel = byId("details").querySelector(".panel");
  byId("details").showModal();
  load(panel, "Loading", async () => {
    const { elements, unitless } = (described ??= await about(""));
    const chosen = elements.filter(({ name }) => names.includes(name));
    const note = chosen.length > 1 && element("p", {}, `This node stands for ${count(chosen.length, "element")}: ${names.join(", ")}.`);
    const typical = element("p.small.text-secondary.mb-0", {}, "A property that the model does not state has its material's typical value.");
    fill(panel, note, chosen.slice(0, MOST_DETAILED).map((each) => detailsOf(each, unitless)), typical);
  });
}

function detailsOf({ name, context, geometry, material, volume, dimensions, properties, relationships }, unitless) {
  const units = { density: "kg/m³", "thermal expansion": "/K" };
  const sizes = Object.entries(dimensions).map(([key, { value, unit, axis }]) => `${key} ${rounded(value)} ${unit} (${axis})`);
  const joins = relationships.map((each) => {
    const others = each.others.join(", ") + (each.members > each.others.length + 1 ? " and more" : "");
    return element("div", {}, `${each.name} to ${others}: ${[each.type, each.nature].filter(Boolean).join(", ")}`);
  });
  const known = Object.entries(properties).filter(([, value]) => value != null);
  const facts = [
    ["type", context],
    ...(context === "ground" ? [] : [["geometry", geometry], ["material", material]]),
    ["dimensions", sizes.join(", ")],
    ["volume", volume != null && `${rounded(volume)}${unitless ? "" : " m³"}`],
    ...known.map(([key, value]) => [key, `${rounded(value)} ${units[key] ?? "Pa"}`]),
    ["relationships", joins.length > 0 && element("div.scroll.short", {}, joins)],
  ];
  const listed = facts.filter(([, value]) => value).map(([key, value]) => [element("dt", {}, key), element("dd", {}, value)]);
  return [element("h3.h6.text-break", {}, name), element("dl.facts-list", {}, listed)];
}

function showGraphs() {
  const graphs = about("/graphs");
  for (const side of ["written", "reduced"]) {
    load(byId(side), "Drawing the graph", async () => {
      const { figure, elements } = (await graphs)[side];
      const area = plotArea(`The graph, ${side === "written" ? "as written" : "reduced"}`);
      fill(byId(side), area);
      await draw(area, figure, ({ customdata }) => showDetails(elements[customdata]));
    });
  }
}

function showSolids() {
  load(byId("solids"), "Drawing in 3D", async () => {
    const { figure, undrawable } = await about("/solids", [["up", byId("up").value]]);
    const area = byId("solids").querySelector(".plot") ?? plotArea("The structure in three dimensions");
    const reasons = element("div.scroll.short", {}, table(["Element", "Why"], undrawable.map(({ name, reason }) => [name, reason])));
    const summary = element("summary", {}, `${count(undrawable.length, "element")} cannot be drawn`);
    const isEmpty = !figure.data.length;
    fill(
      byId("solids"),
      isEmpty ? quiet("No element has both a place and a size, so there is nothing to draw.") : area,
      undrawable.length > 0 && element("details.px-3.pb-2", { open: isEmpty }, summary, reasons),
    );
    if (isEmpty) return;
    // The camera is placed for a wide area, so in a narrow one it steps back.
    const { camera: { eye }, aspectratio } = figure.layout.scene;
    for (const axis in eye) eye[axis] *= Math.max(1, (1.45 * aspectratio.x * area.clientHeight) / area.clientWidth);
    await draw(area, figure);
  });
}

function showChannels() {
  load(byId("channels"), "Loading", async () => {
    const { channels, feature_documents: features } = await about("/channels");
    const lines = channels.map((each) => [
      each.name,
      each.type,
      each.readings.toLocaleString("en"),
      each.minimum == null ? "" : `${rounded(each.minimum)} to ${rounded(each.maximum)} ${each.unit ?? ""}`,
      `${day(each.first)} to ${day(each.last)}`,
    ]);
    fill(
      byId("channels"),
      lines.length ? table(["Channel", "Type", "#Readings", "#Range", "Period"], lines) : quiet("No channel data is stored."),
      features > 0 && quiet(`It has ${count(features, "feature document")}.`),
    );
  });
}

function offerSaving() {
  const boxes = [...document.querySelectorAll("#elements [type=checkbox]")];
  if (boxes.some((box) => box.checked !== box.defaultChecked)) byId("protect").disabled = false;
}

function setTags(change) {
  const tags = [...document.querySelectorAll("[data-tag]")].map(({ dataset }) => dataset.tag);
  attempt(byId("tag-outcome"), async () => {
    await api("/api/structure/tags", { id, tags: change(tags) });
    location.reload();
  });
}

byId("tags").addEventListener("submit", (event) => {
  event.preventDefault();
  setTags((tags) => [...tags, event.target.elements.tag.value]);
});
byId("tags").addEventListener("click", ({ target }) => {
  if (target.matches(".btn-close")) setTags((tags) => tags.filter((tag) => tag !== target.parentNode.dataset.tag));
});
byId("elements").addEventListener("submit", (event) => event.preventDefault());
byId("elements").addEventListener("click", ({ target }) => {
  if (target.matches(".as-link")) showDetails([target.closest("tr").dataset.name]);
});
byId("elements").addEventListener("change", offerSaving);
byId("element-filter").addEventListener("input", ({ target }) => {
  for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(target.value.toLowerCase());
});
byId("protect")?.addEventListener("click", () =>
  attempt(byId("protect-outcome"), async () => {
    const elements = [...document.querySelectorAll("#elements :checked")].map(({ value }) => value);
    await follow(byId("protect-outcome"), await api("/api/structure/protected", { id, elements }));
    location.reload();
  }),
);
byId("enlarge").addEventListener("click", () => {
  byId("enlarge").setAttribute("aria-pressed", byId("views").classList.toggle("enlarged"));
  dispatchEvent(new Event("resize"));
  showSolids();
});
byId("up").addEventListener("change", showSolids);

// A box may have been ticked while this script was loading.
offerSaving();
showGraphs();
showSolids();
showChannels();
