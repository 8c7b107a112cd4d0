// What the shared fields do: suggesting structures, and showing the chosen algorithm's parameters.

import { address, api, element, fill, query } from "./page.js";

const TYPING_PAUSE = 120;

/** A form's values that are not empty, as pairs. */
export const valuesOf = (form) => [...new FormData(form)].filter(([, value]) => value !== "");

/** Those of the pairs that choose a method. */
export const methodOf = (pairs) => pairs.filter(([name]) => /^(network$|algorithm$|form$|p\.)/.test(name));

function suggestStructures(input) {
  let timer;
  async function suggest() {
    const search = input.value;
    const found = await api(address("/api/structures", { search, limit: 20 })).catch(() => ({ structures: [] }));
    if (input.value === search) fill(input.list, found.structures.map(({ id }) => element("option", { value: id })));
  }
  for (const event of ["input", "focus"]) {
    input.addEventListener(event, () => {
      clearTimeout(timer);
      timer = setTimeout(suggest, TYPING_PAUSE);
    });
  }
}

function followMethod(select) {
  const { form } = select;
  const folded = form.querySelector("[data-parameters]");
  function show() {
    const [, kind, name] = select.value.match(/^(\w+):(.*)$/s);
    Object.assign(form.querySelector("[data-method-value]"), { name: kind, value: name });
    form.elements.form.disabled = kind === "network";
    for (const fields of form.querySelectorAll("[data-algorithm]")) {
      fields.hidden = fields.disabled = kind === "network" || fields.dataset.algorithm !== name;
    }
    if (!folded) return;
    folded.hidden = kind === "network";
    folded.open ||= Boolean(folded.querySelector("fieldset:enabled [name='p.model']"));
  }
  if (folded) folded.open = [...query].some(([name, value]) => name.startsWith("p.") && value);
  select.addEventListener("change", show);
  addEventListener("pageshow", show);
  show();
}

document.querySelectorAll("[data-structure]").forEach(suggestStructures);
document.querySelectorAll("[data-method]").forEach(followMethod);
for (const form of document.querySelectorAll("form:not([method])")) {
  // Empty fields would only clutter an address that people share.
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
  });
}
for (const form of document.querySelectorAll("[data-submit-on-change]")) {
  // Arrow keys change a list at every step, so the keyboard submits with Enter.
  let byKeyboard = false;
  form.addEventListener("pointerdown", () => (byKeyboard = false));
  form.addEventListener("keydown", ({ key, target }) => {
    byKeyboard = key !== " ";
    if (key === "Enter" && target.matches("select")) form.requestSubmit();
  });
  form.addEventListener("change", ({ target }) => {
    if (!byKeyboard && target.matches("select, [type=checkbox]") && form.checkValidity()) form.requestSubmit();
  });
}
