import "./map.css";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Braces, Download, Minus, Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { backend } from "../backend";
import type { MapPart, MapQuery, MapScope, MapView } from "../bindings";
import { useCommands } from "../parts/commands";
import { Loaded, Loading } from "../parts/States";
import { useAction } from "../parts/Toast";
import { useNextFrame } from "../parts/useNextFrame";
import { Canvas } from "./Canvas";
import { Legend } from "./Drawing";
import { StepPanel } from "./StepPanel";
import { savePng, saveSvg } from "./takeAway";
import { useViewport, type Viewport } from "./useViewport";

const zoomStep = 1.25;

export function mapQuery(query: MapQuery) {
  return { queryKey: ["map", query], queryFn: () => backend.map(query) };
}

export const plain = (scope: MapScope): MapQuery => ({ scope, helpers: false, unfolded: [] });

type Props = {
  scope: MapScope;
  /** Whether it opens with its most telling step explained, and always explains one. */
  explains?: boolean;
  /** A sentence that the screen already shows, and that no step repeats. */
  told?: string;
  onScope?: (scope: MapScope) => void;
  onDecision?: (id: string) => void;
  /** Stands above the picture. */
  head?: (view: MapView) => ReactNode;
  /** Stands under the card, once the picture has its height and cannot push it away. */
  children?: ReactNode;
};

/** A picture with its tools, above the explanation of the selected part. */
export function MapCard(props: Props) {
  const [detail, setDetail] = useState({ helpers: false, unfolded: [] as string[] });
  const query = { scope: props.scope, ...detail };
  const answer = useQuery({ ...mapQuery(query), placeholderData: keepPreviousData });
  // A large picture takes longer than a click may wait, so the card first shows that it is coming.
  const view = useNextFrame(answer.data);
  const isBusy = answer.isPlaceholderData || view !== answer.data;
  return (
    <>
      <section className="card map-card" aria-label="Map" aria-busy={isBusy}>
        <Loaded query={answer}>
          {() =>
            view ? (
              <Shown
                {...props}
                view={view}
                query={query}
                onQuery={({ helpers, unfolded }) => setDetail({ helpers, unfolded })}
              />
            ) : (
              <Loading />
            )
          }
        </Loaded>
      </section>
      {(view || answer.isError) && props.children}
    </>
  );
}

type ShownProps = Props & { view: MapView; query: MapQuery; onQuery: (query: MapQuery) => void };

function Shown({ view, query, onQuery, explains, told, onScope, onDecision, head }: ShownProps) {
  const frameRef = useRef<HTMLDivElement>(null);
  const viewport = useViewport(frameRef);
  const [chosen, setChosen] = useState<string>();
  const byId = (id?: string | null) => view.parts.find((part) => part.id === id);
  const selected = byId(chosen) ?? (explains ? byId(view.focus) : undefined);

  function open(part: MapPart) {
    if (part.role === "fold") onQuery({ ...query, unfolded: [...query.unfolded, part.id] });
    else if (part.links[0]) onScope?.(part.links[0].scope);
  }

  return (
    <>
      {head?.(view)}
      <Canvas
        view={view}
        frameRef={frameRef}
        viewport={viewport}
        selected={selected}
        onSelect={(part) => setChosen(part.id)}
        onOpen={open}
      />
      <div className="map-foot">
        <Legend entries={view.picture.legend} />
        <Tools view={view} query={query} onQuery={onQuery} viewport={viewport} />
      </div>
      {selected && (
        <StepPanel
          key={selected.id}
          part={selected}
          told={told}
          onScope={onScope}
          onDecision={onDecision}
          onClose={explains ? undefined : () => setChosen(undefined)}
        />
      )}
    </>
  );
}

type ToolsProps = Pick<ShownProps, "view" | "query" | "onQuery"> & { viewport: Viewport };

function Tools({ view, query, onQuery, viewport: { zoom, zoomTo } }: ToolsProps) {
  const act = useAction();
  const helpers = {
    title: query.helpers ? "Hide helpers" : "Show helpers",
    keys: ["h"],
    run: () => onQuery({ ...query, helpers: !query.helpers }),
  };
  const zoomOut = { title: "Zoom out", keys: ["-"], run: () => zoomTo(zoom / zoomStep) };
  const fit = { title: "Fit the width", keys: ["0"], run: () => zoomTo(1) };
  const zoomIn = { title: "Zoom in", keys: ["+", "="], run: () => zoomTo(zoom * zoomStep) };
  const svg = { title: "Save the map as SVG", run: () => act(() => saveSvg(query)) };
  const png = { title: "Save the map as PNG", run: () => act(() => savePng(query)) };
  useCommands([view.has_helpers && helpers, zoomIn, zoomOut, fit, svg, png]);

  return (
    <div className="map-tools">
      {view.has_helpers && (
        <Tool {...helpers}>
          <Braces />
          {helpers.title}
        </Tool>
      )}
      <Tool {...zoomOut}>
        <Minus />
      </Tool>
      <Tool {...fit} title={`${Math.round(zoom * 100)}%: fit the width`}>
        <span className="zoom">{Math.round(zoom * 100)}%</span>
      </Tool>
      <Tool {...zoomIn}>
        <Plus />
      </Tool>
      <Tool {...svg}>
        <Download />
        SVG
      </Tool>
      <Tool {...png}>
        <Download />
        PNG
      </Tool>
    </div>
  );
}

type ToolProps = { title: string; keys?: string[]; run: () => void; children: ReactNode };

function Tool({ title, keys, run, children }: ToolProps) {
  const tip = keys ? `${title} (${keys[0]?.toUpperCase()})` : title;
  return (
    <button type="button" className="button quiet" aria-label={title} title={tip} onClick={run}>
      {children}
    </button>
  );
}
