// Drawing the figures that the API sends.

import { element } from "./page.js";

// Plotly is large, so it loads beside the page's first request instead of before it.
const library = new Promise((resolve, reject) => {
  const onerror = () => reject(new Error("The plotting library could not be loaded."));
  const src = new URL("plotly.js", import.meta.url);
  document.head.append(element("script", { src, onload: () => resolve(window.Plotly), onerror }));
});

const SETTINGS = {
  responsive: true,
  displaylogo: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d", "resetCameraLastSave3d", "sendChartToCloud"],
  toImageButtonOptions: { filename: "ienet", scale: 2 },
};

export const plotArea = (label, style = "") => element(`div.plot${style}`, { role: "figure", "aria-label": label });

/** Draw a figure to fill an area that is in the page. `onPoint` gets each point that is clicked. */
export async function draw(area, { data, layout }, onPoint) {
  await (await library).react(area, data, { ...layout, height: undefined, uirevision: true }, SETTINGS);
  area.removeAllListeners("plotly_click");
  if (onPoint) area.on("plotly_click", ({ points }) => onPoint(points[0]));
}

export async function saveImage(area, filename) {
  await (await library).downloadImage(area, { format: "png", filename, width: 1200, height: 1100, scale: 2 });
}
