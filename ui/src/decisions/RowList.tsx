import { ChevronRight, ClipboardPen } from "lucide-react";
import { memo, useState } from "react";
import type { Row } from "../bindings";
import { useCommands } from "../parts/commands";
import { List } from "../parts/List";
import { count, Identifier, place } from "../parts/Text";
import { ListHead, Tick } from "../parts/Ticks";
import { Badge, Toned } from "../parts/Tone";
import type { Ticks } from "../parts/useTicks";
import { PlanDialog } from "../plans/PlanDialog";
import { Due } from "../plans/PlanTable";

export const idOf = (row: Row) => row.id;

type Props = {
  rows: Row[];
  ticks: Ticks<Row>;
  from: string | undefined;
  onOpen: (id: string) => void;
};

export function RowList({ rows, ticks, from, onOpen }: Props) {
  const [planning, setPlanning] = useState<Row[]>([]);
  const plan = () => setPlanning(ticks.meant);
  useCommands([ticks.meant.length > 0 && { title: "Plan these rows", keys: ["p"], run: plan }]);

  const columns = (
    <div className="row column-heads" aria-hidden>
      <span>Verdict</span>
      <span>{count(rows.length, "decision")}</span>
      <span>Owner</span>
      <span>Remove by</span>
    </div>
  );
  return (
    <div className="card">
      <ListHead ticks={ticks} columns={columns}>
        <button className="button slim primary" onClick={plan}>
          <ClipboardPen />
          Plan these
        </button>
      </ListHead>
      <List
        label="Decisions"
        className="rows ticked"
        items={rows}
        keyOf={idOf}
        start={from}
        ticks={ticks}
      >
        {(row) => (
          <>
            <Tick ticks={ticks} item={row} name={row.name} />
            <button className="row" data-stop onClick={() => onOpen(row.id)}>
              <Cells row={row} />
            </button>
          </>
        )}
      </List>
      {planning[0] && (
        <PlanDialog
          ids={planning.map(idOf)}
          name={planning[1] ? count(planning.length, "decision") : planning[0].name}
          plan={planning[1] ? null : planning[0].plan}
          onClose={() => setPlanning([])}
        />
      )}
    </div>
  );
}

// A tick or a dialog draws the list again, and leaves these as they are.
const Cells = memo(function Cells({ row }: { row: Row }) {
  const { name, sentence, plan } = row;
  const lead = [name, name.split(" and ")[0]].find((it) => it && sentence.startsWith(it)) ?? "";
  return (
    <>
      <span>
        <Badge badge={row.verdict_badge} solid />
      </span>
      <span className="stacked">
        <span className="row-sentence">
          <strong>
            <Identifier name={lead} />
          </strong>
          {sentence.slice(lead.length)}
        </span>
        <RowOrigin row={row} />
        {row.plan_warning && (
          <span className="small">
            <Toned tone="warning">{row.plan_warning}</Toned>
          </span>
        )}
      </span>
      <span className="stacked">
        {plan?.owner ?? <span className="muted">No owner</span>}
        {plan && <span className="muted small">{plan.replacement_label}</span>}
      </span>
      <Due plan={plan} />
      <ChevronRight />
    </>
  );
});

export function RowOrigin({ row }: { row: Row }) {
  return (
    <span className="row-origin small">
      <span className="clipped row-server" title={`${row.server} in ${row.source_name}`}>
        {row.server}
      </span>
      <span className="clipped row-place" title={`${row.source_name}: ${place(row.evidence)}`}>
        <bdi>{place(row.evidence)}</bdi>
      </span>
      {row.tags.map((tag) => (
        <Badge key={tag.label} badge={tag} />
      ))}
    </span>
  );
}
