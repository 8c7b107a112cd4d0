// The selected structures, which last through the pages of one tab.

const KEY = "ienet-selection";

export const readSelection = () => JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
export const writeSelection = (ids) => sessionStorage.setItem(KEY, JSON.stringify([...ids]));
