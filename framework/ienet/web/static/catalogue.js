import "./forms.js";
import { follow } from "./job.js";
import { address, api, attempt, byId, count, fill, query } from "./page.js";
import { readSelection, writeSelection } from "./selection.js";

/** Up to this many ids go into the matrix's address, which can then be shared. */
const MOST_IN_AN_ADDRESS = 30;

const boxes = [...document.querySelectorAll("tbody [name=id]")];
const selected = new Set(readSelection());

function select(ids, isChosen) {
  for (const id of ids) isChosen ? selected.add(id) : selected.delete(id);
  writeSelection(selected);
  for (const box of boxes) box.checked = selected.has(box.value);
  const here = boxes.filter((box) => box.checked).length;
  Object.assign(byId("select-page"), { checked: here === boxes.length, indeterminate: here > 0 && here < boxes.length });
  const elsewhere = selected.size > here ? `, ${(selected.size - here).toLocaleString("en")} on other pages` : "";
  fill(byId("selected"), `${selected.size.toLocaleString("en")} selected${elsewhere}`);
  byId("to-matrix").disabled = selected.size < 2;
  byId("to-pair").disabled = selected.size !== 2;
  for (const id of ["select-none", "remove"]) if (byId(id)) byId(id).disabled = !selected.size;
}

async function selectAll() {
  const filters = [...query].filter(([name]) => ["search", "population", "tag"].includes(name));
  const { structures } = await api(address("/api/structures", [...filters, ["limit", byId("select-all").dataset.total]]));
  select(structures.map(({ id }) => id), true);
}

async function remove() {
  const names = [...selected].slice(0, 10).join("\n") + (selected.size > 10 ? "\n..." : "");
  if (!confirm(`Remove ${count(selected.size, "structure")}, with all history? This cannot be undone.\n\n${names}`)) return;
  await follow(byId("outcome"), await api("/api/structures/remove", { id: [...selected] }));
  writeSelection([]);
  location.reload();
}

if (boxes.length) {
  let lastClicked = 0;
  boxes.forEach((box, place) =>
    box.addEventListener("click", ({ shiftKey }) => {
      const from = shiftKey ? lastClicked : place;
      select(boxes.slice(Math.min(from, place), Math.max(from, place) + 1).map(({ value }) => value), box.checked);
      lastClicked = place;
    }),
  );
  const actions = {
    "select-page": ({ target }) => select(boxes.map(({ value }) => value), target.checked),
    "select-all": selectAll,
    "select-none": () => select([...selected], false),
    "to-pair": () => (location = address("/pair", [...selected].map((id, place) => ["ab"[place], id]))),
    "to-matrix": () => {
      const ids = [...selected].map((id) => ["id", id]);
      location = address("/matrix", ids.length > MOST_IN_AN_ADDRESS ? { selected: ids.length } : ids);
    },
    remove,
  };
  for (const [id, action] of Object.entries(actions)) {
    byId(id)?.addEventListener("click", (event) => attempt(byId("outcome"), () => action(event)));
  }
  select([], true);
}
