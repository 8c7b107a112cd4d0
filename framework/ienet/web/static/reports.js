// What finished jobs have to say.

import { address, caveats, chip, count, element, link, table } from "./page.js";

/** Each refused file with its problems, then the warnings. `action` may give a button for a file. */
export function findings(result, { action = () => null, problem = (text) => text } = {}) {
  const listed = (found, total, label, look) => [
    found.map((finding) =>
      element(
        "div.my-2",
        {},
        element("div.toolbar", {}, chip(label, look), element("b.text-break", {}, finding.source), action(finding)),
        element("ul.problems", {}, finding.problems.map((text) => element("li", {}, problem(text)))),
      ),
    ),
    total > found.length && element("p.text-secondary", {}, `... and ${count(total - found.length, "more file")}.`),
  ];
  const warnings = listed(result.warnings, result.warning_count, "warning", "caution");
  const summary = element("summary", {}, `Warnings on ${count(result.warning_count, "document")}`);
  return [
    listed(result.refused, result.refused_count, "refused", "bad"),
    result.warning_count > 0 && element("details", { open: result.warning_count < 3 }, summary, warnings),
  ];
}

/** The details of any kind of job, with links to what it made. */
export function report({ kind, result }) {
  const onward = (href, text) => element("div", {}, element("a", { href }, text));
  if (["import", "check"].includes(kind)) return [findings(result), !result.dry_run && result.accepted > 0 && onward("/", "Open the catalogue")];
  if (kind === "protect") return link(result.ids[0]);
  if (result.network) return onward(address("/network", { name: result.network.name }), "Open the network");
  const [[first, ...others], ...rows] = result.table;
  const build = address("/network/new", { algorithm: result.algorithm, "p.model": result.weights });
  return [table([first, ...others.map((name) => `#${name}`)], rows), caveats(result.notes), onward(build, "Build a network with these weights")];
}
