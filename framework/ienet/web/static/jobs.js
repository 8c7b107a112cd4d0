import { isActive, jobCard, pause } from "./job.js";
import { api, attempt, button, byId, element, failure, fill } from "./page.js";
import { report } from "./reports.js";

const cards = new Map();

function addDetails(card, id) {
  const details = element("div");
  const show = () => attempt(details, async () => fill(details, report(await api(`/api/jobs/${id}`))));
  card.details = button("outline-primary", "Details", () => (details.hasChildNodes() ? fill(details) : show()));
  card.toolbar.append(card.details);
  card.append(details);
}

async function refresh() {
  const { jobs } = await api("/api/jobs");
  byId("no-jobs").hidden = jobs.length > 0;
  for (const job of jobs.toReversed()) {
    if (!cards.has(job.id)) {
      cards.set(job.id, jobCard(job.id, refresh));
      byId("jobs").prepend(cards.get(job.id));
    }
    const card = cards.get(job.id);
    if (card.shown !== JSON.stringify(job)) card.show(job);
    card.shown = JSON.stringify(job);
    if (job.state === "done" && !card.details && !["drop", "remove"].includes(job.kind)) addDetails(card, job.id);
  }
  return jobs.some(isActive);
}

for (let isBusy = false; ; await pause(isBusy ? 500 : 3000)) {
  try {
    isBusy = await refresh();
    fill(byId("outcome"));
  } catch (error) {
    isBusy = false;
    fill(byId("outcome"), failure(error));
  }
}
