// Showing a job and following it to its end.

import { api, attempt, button, chip, element, fill } from "./page.js";

const LOOKS = { queued: "", running: "strong", done: "good", failed: "bad", cancelled: "", interrupted: "caution" };
const LONGEST_PAUSE = 600;

export const isActive = (job) => ["queued", "running"].includes(job.state);
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** A card for a job. Its `show` changes it in place, so that a button keeps the focus. */
export function jobCard(id, onAction = () => {}) {
  const [title, state, when, progress, message, refusal] = ["h2.text-break", "span", "span.aside", "div", "div.text-break", "div"].map(
    (selector) => element(selector),
  );
  const act = (action) => () => attempt(refusal, async () => onAction(await api(`/api/jobs/${id}/${action}`, {})));
  const [cancel, resume] = [button("outline-danger", "Cancel", act("cancel")), button("primary", "Resume", act("resume"))];
  const toolbar = element("div.toolbar", {}, title, state, when, cancel, resume);
  const card = element("article.card.job", {}, toolbar, progress, message);
  card.show = (job) => {
    fill(title, job.title);
    fill(state, chip(job.state, LOOKS[job.state]));
    const started = new Date(job.created * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    fill(when, [job.owner, started].filter(Boolean).join(" · "));
    [cancel.hidden, resume.hidden] = [!job.can_cancel, !job.can_resume];
    fill(progress, job.state === "running" && progressBar(job)).hidden = job.state !== "running";
    fill(message, job.message || (job.state === "interrupted" && "The server stopped before this was finished."), refusal);
  };
  card.toolbar = toolbar;
  return card;
}

function progressBar({ stage, done, total }) {
  const share = total ? Math.round((100 * done) / total) : null;
  const bar = element(total ? "div.progress-bar" : "div.progress-bar.progress-bar-striped.progress-bar-animated");
  bar.style.width = `${share ?? 100}%`;
  const amount = total ? `: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : "";
  return [
    element("div.progress", { role: "progressbar", "aria-label": stage, "aria-valuenow": share }, bar),
    element("div.small.text-secondary.mt-1", {}, (stage || "Starting") + amount),
  ];
}

/** Show a job in a place until it is done, through any cancelling and resuming. Gives the job, with its result. */
export async function follow(place, job) {
  let wake = () => {};
  const card = jobCard(job.id, () => wake());
  fill(place, card).scrollIntoView({ block: "nearest" });
  for (let wait = 50; ; wait = Math.min(1.3 * wait, LONGEST_PAUSE)) {
    card.show(job);
    if (job.state === "done") return job;
    await (isActive(job) ? pause(wait) : new Promise((resolve) => (wake = resolve)));
    job = await api(`/api/jobs/${job.id}`);
  }
}
