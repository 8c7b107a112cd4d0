import { edit } from "./editor.js";
import { follow } from "./job.js";
import { api, ask, attempt, button, byId, count, element, fill } from "./page.js";
import { findings } from "./reports.js";

const [form, outcome] = [byId("upload"), byId("outcome")];

/** The [path, file] pairs in something dropped, which may be a folder. */
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...answers) => entry.file(...answers))]];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...answers) => reader.readEntries(...answers))).length; ) {
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
  return found;
}

function fixButton({ texts, refused, population, reference }, { source }) {
  const path = [source, source.replace(/, (?!.*, ).*$/s, "")].find((each) => Object.hasOwn(texts, each));
  const own = refused.filter((finding) => finding.source === path || finding.source.startsWith(`${path}, `));
  const open = () => edit(texts[path], { filename: path.split("/").pop(), population, reference }, own);
  return path && button("outline-primary", "Fix the JSON", open);
}

async function upload(files) {
  const limits = JSON.parse(form.dataset.limits);
  if (!files.length) throw new Error("There are no files in that.");
  if (files.length > limits.files || files.reduce((sum, [, file]) => sum + file.size, 0) > limits.bytes) {
    throw new Error(`An upload holds at most ${limits.size} and ${count(limits.files, "file")}. Pack the files in an archive, or run ienet import.`);
  }
  if (!form.reportValidity()) return;
  const body = new FormData(form);
  for (const [path, file] of files) body.append("file", file, path);
  fill(outcome, element("div.card.loading", { role: "status" }, `Sending ${count(files.length, "file")}`));
  const { result } = await follow(outcome, await api("/api/import", body));
  const onward = result.dry_run
    ? button("primary", "Import them", () => {
        form.elements.dry_run.checked = false;
        attempt(outcome, () => upload(files));
      })
    : element("a.btn.btn-sm.btn-primary", { href: "/?sort=timestamp&descending=1" }, "Open the catalogue");
  const card = outcome.firstChild;
  if (result.accepted) card.toolbar.append(onward);
  card.append(element("div", {}, findings(result, { action: (finding) => fixButton(result, finding) })));
}

function acceptFiles() {
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const picker of form.querySelectorAll("[data-pick]")) {
    const input = byId(picker.dataset.pick);
    picker.addEventListener("click", () => input.click());
    input.addEventListener("change", () => {
      const files = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
      input.value = "";
      attempt(outcome, () => upload(files));
    });
  }
  // The whole page takes drops, or a near miss would make the browser open the file.
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").classList.toggle("over", kind === "dragover");
      if (kind !== "drop") return;
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      const found = items.map((item) => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        return entry?.isDirectory ? filesIn(entry) : [[file.name, file]];
      });
      attempt(outcome, async () => upload((await Promise.all(found)).flat()));
    });
  }
}

async function editStored() {
  const { name, reference } = byId("editor").dataset;
  // It stays text throughout: parsing it here would round the timestamp.
  const content = await (await ask(`/api/structure/document${location.search}`)).text();
  edit(content, { filename: `${name.replace(/[^\p{L}\p{N}-]+/gu, "_")}.json`, reference, leaveOnSaving: true });
}

if (form) acceptFiles();
else attempt(byId("verdict"), editStored);
