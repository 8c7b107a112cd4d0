// Fixing a document's JSON in place.

import { follow } from "./job.js";
import { address, api, attempt, byId, element, fill, link } from "./page.js";
import { findings } from "./reports.js";

const [text, verdict] = [byId("text"), byId("verdict")];
let edited;

/** Where in the text a problem lies, if it names a line, an element or a relationship. */
function placeOf(problem) {
  const line = problem.match(/\bline ([\d,]+)/)?.[1].replaceAll(",", "");
  const name = problem.match(/^(?:element|relationship|channel) ("(?:[^"\\]|\\.)*")/)?.[1];
  if (name) return text.value.indexOf(name);
  return line ? text.value.split("\n", line - 1).reduce((length, each) => length + each.length + 1, 0) : -1;
}

function goTo(problem) {
  const start = Math.max(0, placeOf(problem));
  const end = text.value.indexOf("\n", start);
  text.focus({ preventScroll: true });
  text.setSelectionRange(start, end < 0 ? text.value.length : end);
  const linesAbove = text.value.slice(0, start).split("\n").length;
  text.scrollTop = (linesAbove - 5) * parseFloat(getComputedStyle(text).lineHeight);
}

function showFindings(result, ...first) {
  const problem = (words) =>
    placeOf(words) < 0 ? words : element("button.as-link.align-top", { title: "Show it in the text", onclick: () => goTo(words) }, words);
  fill(verdict, first, findings(result, { problem }));
}

async function send(isCheck) {
  const { filename, population, reference, leaveOnSaving } = edited;
  const [body, sent] = [new FormData(), text.value];
  body.append("file", new Blob([sent]), filename);
  for (const [name, value] of Object.entries({ population: population ?? "", reference, dry_run: isCheck, as_edit: true })) {
    body.append(name, value);
  }
  const { result, message } = await follow(verdict, await api("/api/import", body));
  if (result.refused_count) return showFindings(result, element("p.alert.alert-danger", { role: "alert" }, `Not yet right: ${message}`));
  if (isCheck) return showFindings(result, element("p.alert.alert-success", { role: "status" }, `No problems: ${message}`));
  edited.saved = sent;
  if (leaveOnSaving && result.added && result.ids.length) location = address("/structure", { id: result.ids[0] });
  const links = [...new Set(result.ids)].map((id) => element("div", {}, link(id)));
  showFindings(result, element("p.alert.alert-success", { role: "status" }, `Saved: ${message}`), links);
}

/** Open some text. `options` has the filename, population and reference with which it is imported. */
export function edit(content, options, refused = []) {
  if (hasChanges() && !confirm("Discard the changes that you have not saved?")) return;
  text.value = content;
  edited = { ...options, saved: text.value };
  text.setSelectionRange(0, 0);
  fill(byId("edited"), options.filename);
  byId("editor").hidden = false;
  const hint = element("p.text-secondary", {}, refused.length ? "Click a problem to find it in the text." : "Change the text, then check or save it.");
  showFindings({ refused, refused_count: refused.length, warnings: [], warning_count: 0 }, hint);
  byId("editor").scrollIntoView({ block: "nearest" });
  text.focus({ preventScroll: true });
}

const hasChanges = () => Boolean(edited) && text.value !== edited.saved;

byId("check").addEventListener("click", () => attempt(verdict, () => send(true)));
byId("save").addEventListener("click", () => attempt(verdict, () => send(false)));
addEventListener("beforeunload", (event) => hasChanges() && event.preventDefault());
