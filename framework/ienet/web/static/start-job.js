// The forms for building and training.

import "./forms.js";
import { follow } from "./job.js";
import { address, api, attempt, byId, element } from "./page.js";
import { report } from "./reports.js";

byId("job")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const [form, outcome] = [event.target, byId("outcome")];
  attempt(outcome, async () => {
    const job = await follow(outcome, await api(form.action, new FormData(form)));
    if (job.result.network) location = address("/network", { name: job.result.network.name });
    else outcome.append(element("div.card.card-body.gap-2", {}, report(job)));
  });
});
