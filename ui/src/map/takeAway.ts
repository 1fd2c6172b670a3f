// Files for people who do not have the app. Each function returns a sentence to announce.

import { backend, Failure } from "../backend";
import type { MapQuery, Sitting, TakeAway } from "../bindings";

const sharpness = 2;
// The least of the webviews' limits on a canvas.
const longestSide = 16_384;

async function save(what: TakeAway, png?: number[]) {
  const path = await backend.saveTakeAway(what, png);
  return path && `Saved ${path}.`;
}

function mapAsShown(query: MapQuery): TakeAway {
  const chosen = document.documentElement.dataset.theme;
  const followsDark = chosen !== "light" && matchMedia("(prefers-color-scheme: dark)").matches;
  return { of: "map", query, theme: chosen === "dark" || followsDark ? "dark" : "light" };
}

function takeOut(element: SVGTextElement) {
  const own = (name: string) => element.getAttribute(name) ?? "";
  const shift = element.closest<SVGGElement>("g[transform]")?.transform.baseVal[0]?.matrix.f ?? 0;
  const family = element.ownerSVGElement?.getAttribute("font-family");
  element.remove();
  return {
    text: element.textContent,
    x: Number(own("x")),
    y: Number(own("y")) + shift,
    font: `${own("font-weight")} ${own("font-size")}px ${family}`,
    fillStyle: own("fill"),
    textAlign: own("text-anchor") === "middle" ? "center" : "start",
  };
}

/** An SVG image cannot use the window's fonts, so its words are left out and painted on top. */
async function rasterise(svg: string): Promise<number[]> {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const words = [...drawing.querySelectorAll("text")].map(takeOut);
  await Promise.all(words.map(({ font, text }) => document.fonts.load(font, text)));

  const image = new Image();
  image.src = URL.createObjectURL(new Blob([drawing.outerHTML], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(sharpness, longestSide / image.height);
  const canvas = document.createElement("canvas");
  canvas.width = image.width * scale;
  canvas.height = image.height * scale;
  const context = canvas.getContext("2d")!;
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  for (const { text, x, y, ...style } of words) Object.assign(context, style).fillText(text, x, y);
  const png = await new Promise<Blob | null>((done) => canvas.toBlob(done));
  if (!png || scale < 1) {
    throw new Failure({ message: "This map is too tall for a PNG.", next_step: "Save it as SVG." });
  }
  return [...new Uint8Array(await png.arrayBuffer())];
}

export const saveSvg = (query: MapQuery) => save(mapAsShown(query));

export async function savePng(query: MapQuery) {
  const what = mapAsShown(query);
  return save(what, await rasterise((await backend.takeAway(what)).text));
}

const everything: Sitting = { ids: [], since: null };

export const saveReport = (sitting = everything) => save({ of: "report", sitting });

export const saveMinutes = (sitting: Sitting) => save({ of: "minutes", sitting });
