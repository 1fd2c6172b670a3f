import { useQuery } from "@tanstack/react-query";
import { ChevronRight, ClipboardPen } from "lucide-react";
import { useState } from "react";
import { backend } from "../backend";
import type { ChokePointView, StageView } from "../bindings";
import { EvidenceLink } from "../decision/EvidenceLink";
import { Some } from "../parts/Some";
import { Loaded } from "../parts/States";
import { count } from "../parts/Text";
import { Badge } from "../parts/Tone";
import { PlanDialog } from "../plans/PlanDialog";
import type { Go } from "../shell/screen";

export function OrderOfWork({ go }: { go: Go }) {
  const order = useQuery({ queryKey: ["order"], queryFn: backend.orderOfWork });
  return (
    <Loaded query={order}>
      {({ choke_points, stages, note }) => (
        <div className={note || choke_points[0] ? "main-and-side work" : "work"}>
          <ol className="column">
            {stages.map((stage, index) => (
              <Stage key={stage.title} number={index + 1} stage={stage} go={go} />
            ))}
          </ol>
          <section className="card divided choke-points" hidden={!note && !choke_points[0]}>
            <div className="padded">
              <h2>Choke points</h2>
              <p className="muted small">{note ?? "One change here closes several gaps."}</p>
            </div>
            {choke_points.map((point, index) => (
              <ChokePoint key={index} point={point} go={go} />
            ))}
          </section>
        </div>
      )}
    </Loaded>
  );
}

function Stage({ number, stage, go }: { number: number; stage: StageView; go: Go }) {
  return (
    <li className="card divided">
      <div className="padded">
        <h2 className="actions">
          {number}. {stage.title}{" "}
          <span className="count">{count(stage.items.length, "decision")}</span>
        </h2>
        <p className="muted small">{stage.sentence}</p>
      </div>
      <Some items={stage.items} atFirst={6}>
        {({ row, server, name, verdict_badge, reason, recommended }) => (
          <button
            key={row}
            className="line-item padded"
            onClick={() => go({ name: "decision", id: row })}
          >
            <span>
              <Badge badge={verdict_badge} solid />
            </span>
            <span className="stacked">
              <span>
                <strong>{name}</strong> <span className="muted">in {server}</span>
              </span>
              <span className="muted small">
                {reason} {recommended && `Recommended: ${recommended}.`}
              </span>
            </span>
            <ChevronRight />
          </button>
        )}
      </Some>
    </li>
  );
}

function ChokePoint({ point, go }: { point: ChokePointView; go: Go }) {
  const { label, kind, sentence, evidence, gaps, rows } = point;
  const [planning, setPlanning] = useState(false);
  return (
    <div className="padded stacked">
      <div className="section-head">
        <h3>
          {label} <span className="muted small">{kind}</span>
        </h3>
        <Badge badge={{ tone: "danger", label: count(gaps, "gap") }} />
      </div>
      <p className="small">{sentence}</p>
      <div className="section-head">
        <EvidenceLink evidence={evidence} />
        {rows[1] ? (
          <button className="button slim" onClick={() => setPlanning(true)}>
            <ClipboardPen />
            Plan its {count(rows.length, "decision")}
          </button>
        ) : (
          <button className="button slim" onClick={() => go({ name: "decision", id: rows[0]! })}>
            Open its decision
          </button>
        )}
      </div>
      {planning && (
        <PlanDialog
          ids={rows}
          name={`what reaches ${label}`}
          together
          onClose={() => setPlanning(false)}
        />
      )}
    </div>
  );
}
