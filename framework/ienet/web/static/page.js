// What every page needs: building elements, calling the API, and showing loading and errors.

/** An element. Children that are text stay text, so no name can become markup. */
export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) made.setAttribute(name, value);
  }
  return fill(made, children);
}

/** Replace what is in an element, passing over children that are false or missing. */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return parent;
}

export const byId = (id) => document.getElementById(id);
export const query = new URLSearchParams(location.search);
export const address = (path, values) => `${path}?${new URLSearchParams(values)}`;
export const count = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
export const chip = (text, kind) => element(kind ? `span.chip.${kind}` : "span.chip", {}, text);
export const link = (id, text = id) => element("a.text-break", { href: address("/structure", { id }), title: id }, text);
export const caveats = (texts) => texts.map((text) => element("p.alert.alert-warning", {}, text));
export const quiet = (text) => element("p.text-secondary.m-3", {}, text);
export const button = (style, text, onclick) => element(`button.btn.btn-sm.btn-${style}`, { type: "button", onclick }, text);

export function failure(error) {
  return element("p.alert.alert-danger", { role: "alert" }, error.message.replace(/^\p{Ll}+ /u, capitalised));
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** A score, with its upper bound if it is not proven. One short of 1 never reads as 1. */
export function score(similarity, upper, digits = 3) {
  const shown = (value) => (value < 1 ? Math.min(value, 1 - 10 ** -digits) : value).toFixed(digits);
  return upper > similarity ? `${shown(similarity)} to ${shown(upper)}` : shown(similarity);
}

export function methodText({ algorithm, form, parameters }) {
  const settings = Object.entries(parameters).map(([name, value]) => `${name}=${value ?? "none"}`);
  return [algorithm, `form ${form}`, ...settings].join(", ");
}

export function card(title, aside, ...body) {
  const header = element("div.card-header.toolbar", {}, element("h2", {}, title), element("span.aside", {}, aside));
  return element("section.card", {}, header, body);
}

/** A table. A header that starts with # is that of a column of numbers. */
export function table(headers, rows) {
  const cell = (tag, place) => (headers[place][0] === "#" ? `${tag}.number` : tag);
  const head = headers.map((text, place) => element(cell("th", place), { scope: "col" }, text.replace(/^#/, "")));
  const body = rows.map((row) => element("tr", {}, row.map((value, place) => element(cell("td", place), {}, value))));
  return element("table.table", {}, element("thead", {}, element("tr", {}, head)), element("tbody", {}, body));
}

/** The response to a GET or, given a body, a POST. A refusal is thrown, with the server's reason. */
export async function ask(url, body, signal) {
  const headers = { "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content };
  if (body && !(body instanceof FormData)) [headers["Content-Type"], body] = ["application/json", JSON.stringify(body)];
  const response = await fetch(url, body ? { method: "POST", headers, body, signal } : { signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server cannot be reached. Is it still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Error("Your session has ended. Reload the page to sign in again.");
  const refusal = await response.json().catch(() => ({ error: `The server answered: ${response.statusText}.` }));
  throw new Error(refusal.error);
}

export const api = async (...request) => (await ask(...request)).json();

const latestLoads = new WeakMap();

/** Show that a panel is loading while `work` fills it, or else its error. A later load abandons an earlier one. */
export async function load(panel, text, work) {
  const own = new AbortController();
  latestLoads.get(panel)?.abort();
  latestLoads.set(panel, own);
  panel.setAttribute("aria-busy", true);
  if (!panel.querySelector(".plot")) {
    fill(panel, element("div.loading", { role: "status" }, element("span.spinner-border.spinner-border-sm"), text));
  }
  try {
    await work(own.signal);
  } catch (error) {
    if (!own.signal.aborted) fill(panel, failure(error));
  }
  if (!own.signal.aborted) panel.setAttribute("aria-busy", false);
}

/** Run an action, and show any error that it meets in the given place. */
export async function attempt(place, action) {
  fill(place);
  try {
    await action();
  } catch (error) {
    fill(place, failure(error));
  }
  if (place.childElementCount) place.scrollIntoView({ block: "nearest" });
}
