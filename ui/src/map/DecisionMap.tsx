import { ArrowLeft } from "lucide-react";
import { useState } from "react";
import type { MapScope, MapView } from "../bindings";
import { MapCard } from "./MapCard";

// The link that had the focus has gone with the last picture.
const takeFocus = (button: HTMLButtonElement | null) => button?.focus();

/** One decision's paths. A question that is asked of a step is answered in the same place. */
export function DecisionMap({ id, told }: { id: string; told: string }) {
  const [question, setQuestion] = useState<MapScope>();
  const scope = question ?? { of: "decision", id };
  const head = ({ title, summary }: MapView) => (
    <div className="map-aside">
      <button
        type="button"
        className="button quiet"
        ref={takeFocus}
        onClick={() => setQuestion(undefined)}
      >
        <ArrowLeft />
        This decision
      </button>
      <h2 className="clipped">{title}</h2>
      <p className="clipped muted">{summary}</p>
    </div>
  );
  return (
    <MapCard
      key={JSON.stringify(scope)}
      scope={scope}
      explains
      told={told}
      onScope={setQuestion}
      head={question && head}
    />
  );
}
