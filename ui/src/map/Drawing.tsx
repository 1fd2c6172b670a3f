import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { LegendEntry, Picture } from "../bindings";

/** How far outside the window a shape is drawn, in pixels, so that it is there when it arrives. */
const lead = 100;
/** Words, boxes and level lines. The ground and the lines that run down span many rows. */
const withinOneRow = "text, rect:not([rx='0']), path:not([d*='Q'], [d*='V'])";

const rowOf = (shape: Element) =>
  parseFloat(shape.getAttribute("y") ?? shape.getAttribute("d")!.split(" ")[1]!);

/** A fleet's picture is long, so each row stays out until it is near. Returns the way to stop. */
function drawWhenNear(svg: SVGSVGElement) {
  const waiting = new Map([...svg.querySelectorAll(withinOneRow)].map((it) => [it, rowOf(it)]));
  for (const shape of waiting.keys()) shape.setAttribute("display", "none");

  function look() {
    if (waiting.size === 0) return;
    const { top, width } = svg.getBoundingClientRect();
    const scale = width / svg.viewBox.baseVal.width;
    for (const [shape, row] of waiting) {
      const y = top + scale * row;
      if (y < -lead * scale || y > innerHeight + lead) continue;
      shape.removeAttribute("display");
      waiting.delete(shape);
    }
  }
  // It also reports the first size, before the frame is painted.
  const sizes = new ResizeObserver(look);
  sizes.observe(svg.parentElement!);
  const stop = new AbortController();
  for (const event of ["scroll", "resize"]) {
    window.addEventListener(event, look, { capture: true, signal: stop.signal });
  }
  return () => {
    sizes.disconnect();
    stop.abort();
  };
}

/** Shows an SVG document that Rust has drawn. Whoever shows it says in words what it holds. */
function Drawing({ svg, className }: { svg: string; className?: string }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("svg")!;
    host.current?.replaceChildren(drawing);
    return drawWhenNear(drawing);
  }, [svg]);
  return <div ref={host} className={className} aria-hidden />;
}

type SheetProps = { picture: Picture; width: string; children?: ReactNode };

/** The lanes under their heading. `children` lie over them, placed by percentages. */
export function Sheet({ picture, width, children }: SheetProps) {
  return (
    <div className="sheet" style={{ width }}>
      <Drawing className="lane-heads" svg={picture.heading} />
      <div className="lanes">
        <Drawing svg={picture.body} />
        <div className="parts" style={{ aspectRatio: `${picture.width} / ${picture.body_height}` }}>
          {children}
        </div>
      </div>
    </div>
  );
}

export function Legend({ entries }: { entries: LegendEntry[] }) {
  return (
    <ul className="legend muted" aria-label="Legend">
      {entries.map(({ label, mark }) => (
        <li key={label}>
          <Drawing svg={mark} />
          {label}
        </li>
      ))}
    </ul>
  );
}
