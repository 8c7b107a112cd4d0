import { valuesOf } from "./forms.js";
import { follow } from "./job.js";
import { address, api, attempt, byId, caveats, count, element, fill, link, load, quiet, table } from "./page.js";
import { draw, plotArea } from "./plot.js";

const MOST_COMMUNITIES = 200;
const SLIDING_PAUSE = 200;

const form = byId("question");
const field = (name) => form.elements.namedItem(name);

function communityRows({ communities, figure }) {
  // Beyond the round nodes the colours recur in other shapes, which only the legend shows.
  const round = figure.data.filter(({ marker }) => marker?.symbol === "circle");
  const colours = new Map(round.map(({ name, marker }) => [name, marker.color]));
  return communities.slice(0, MOST_COMMUNITIES).map(({ size, typical, populations }, place) => {
    const swatch = colours.has(`community ${place + 1}`) && element("span.swatch");
    if (swatch) swatch.style.background = colours.get(`community ${place + 1}`);
    const [first, ...others] = Object.entries(populations).sort((one, other) => other[1] - one[1]);
    const mix = first[0] + (others.length ? ` and ${count(others.length, "other")}` : "");
    return [
      element("span.text-nowrap", {}, swatch, place + 1),
      size.toLocaleString("en"),
      [link(typical, typical.slice(typical.indexOf("/") + 1)), element("div.small.text-secondary.text-break", { title: Object.keys(populations).join(", ") }, mix)],
    ];
  });
}

function showMap() {
  const values = valuesOf(form);
  history.replaceState(null, "", address("/network", values));
  load(byId("map"), "Drawing the network", async (signal) => {
    const map = await api(address("/api/network/map", values), null, signal);
    fill(byId("caveats"), caveats(map.caveats));
    fill(byId("counts"), `${map.communities.length.toLocaleString("en")}, on ${count(map.edges, "edge")}`);
    fill(byId("communities"), table(["No.", "#Size", "Most typical"], communityRows(map)));
    if (!map.nodes.length) return fill(byId("map"), quiet("This network has no scored structures yet."));
    const area = byId("map").querySelector(".plot") ?? plotArea("The map of the network", ".screenful");
    fill(byId("map"), area);
    await draw(area, map.figure, ({ customdata }) => {
      const sources = { id: map.nodes[customdata].typical, network: field("name").value, threshold: field("threshold").value };
      location = address("/transfer", sources);
    });
  });
}

async function act(action) {
  const name = field("name").value;
  if (action === "drop" && !confirm(`Drop the network ${name}? Its structures stay.`)) return;
  await follow(byId("outcome"), await api(`/api/network/${action}`, { name }));
  location = action === "drop" ? "/network" : location.href;
}

if (form) {
  let sliding;
  field("name").addEventListener("change", () => form.requestSubmit());
  field("colour").addEventListener("change", showMap);
  field("threshold").addEventListener("input", ({ target }) => {
    fill(form.querySelector("output"), target.valueAsNumber.toFixed(2));
    clearTimeout(sliding);
    sliding = setTimeout(showMap, SLIDING_PAUSE);
  });
  for (const control of document.querySelectorAll("[data-action]")) {
    control.addEventListener("click", () => attempt(byId("outcome"), () => act(control.dataset.action)));
  }
  showMap();
}
