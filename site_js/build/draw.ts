/** Draws recorded outputs as HTML, with the same code that draws live ones. */
import { parseHTML } from "linkedom";
import { appendOutput } from "../cell/output";
import { labMarkup } from "../lab/markup";
import type { Frame, LabDescription } from "../python/protocol";
import { html } from "../views/dom";
import { drawViews } from "../views/draw";
import { answer } from "./job";
import type { Recorded } from "./run";

globalThis.document = parseHTML("<!doctype html><html><body></body></html>").document;

/** A tenth of a pixel is enough, and the other digits would be a fifth of a page's weight. */
function lighter(element: HTMLElement): HTMLElement {
  for (const shape of element.querySelectorAll(".view-chart .picture :is(path, circle, rect)")) {
    for (const name of ["d", "cx", "cy", "x", "y", "width", "height"]) {
      const numbers = shape.getAttribute(name);
      const rounded = numbers?.replace(
        /\d+\.\d+(?![\de])/g,
        (n) => `${Number(Number(n).toFixed(1))}`,
      );
      // A line of hundreds of points needs its places across only to the pixel.
      const dense = (rounded?.length ?? 0) > 6000;
      if (rounded) shape.setAttribute(name, dense ? rounded.replace(/(L\d+)\.\d/g, "$1") : rounded);
    }
  }
  return element;
}

await answer((blocks: { kind: string; id: string; answers: [Recorded, Recorded] }[]) =>
  blocks.map(({ kind, id, answers: [first, second] }) => {
    // Plot counts its clip paths from 1, here and in the page, and a chart takes the first of a name.
    const named = (text: string) => text.replaceAll("plot-clip-", `${kind}-${id}-clip-`);
    if (kind === "lab") {
      const { frame } = first.reply as { frame: Frame };
      return named(lighter(labMarkup(id, second.reply as LabDescription, frame)).outerHTML);
    }
    const output = html("div");
    for (const event of first.events) {
      if ("text" in event || "view" in event) appendOutput(output, event, drawViews);
    }
    return named(lighter(output).innerHTML);
  }),
);
