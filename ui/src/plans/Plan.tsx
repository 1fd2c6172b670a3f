import "./plans.css";

import { useQuery } from "@tanstack/react-query";
import { CircleCheck, Pencil, RotateCcw, Ticket, Trash2 } from "lucide-react";
import { useState } from "react";
import { backend } from "../backend";
import type { Covered, PlanView } from "../bindings";
import { Back } from "../parts/Back";
import { useCommands } from "../parts/commands";
import { Facts } from "../parts/Facts";
import { Some } from "../parts/Some";
import { Loaded } from "../parts/States";
import { Moment, Title } from "../parts/Text";
import { useAction } from "../parts/Toast";
import { Badge, Toned } from "../parts/Tone";
import { WebLink } from "../parts/WebLink";
import { queries } from "../queries";
import type { Go } from "../shell/screen";
import { Checklist } from "./Checklist";
import { ExportDialog } from "./ExportDialog";
import { PlanHistory } from "./History";
import { PlanDialog, wholePlan } from "./PlanDialog";
import { allPlans } from "./Plans";
import { PlanBadges } from "./PlanTable";

export function Plan({ id, go }: { id: string; go: Go }) {
  const plan = useQuery(wholePlan(id));
  const back = () => go({ name: "plans", from: id });
  return (
    <div className="page detail">
      <Back to="plans" onBack={back} />
      <Loaded query={plan}>
        {(data) => (
          <>
            <Head plan={data} onDeleted={back} />
            <div className="main-and-side">
              <div className="column">
                <section className="card divided covers">
                  <h2 className="padded">What it covers</h2>
                  <Some items={data.covers} atFirst={8}>
                    {(it) => <CoveredPart key={it.id} plan={data.key} covered={it} go={go} />}
                  </Some>
                </section>
                <Checklist plan={data} />
              </div>
              <div className="column">
                <Terms plan={data} />
                <PlanHistory plan={data.key} />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}

function Head({ plan, onDeleted }: { plan: PlanView; onDeleted: () => void }) {
  const [dialog, setDialog] = useState<"edit" | "ticket" | null>(null);
  const close = () => setDialog(null);
  const act = useAction();
  const ids = [plan.key];
  const doneLabel = plan.is_done ? "Reopen" : "Mark as done";
  const markDone = () => act(() => backend.setPlan({ ids, is_done: !plan.is_done }));
  const remove = () =>
    act(async () => {
      const done = await backend.clearPlan(ids);
      // Or the list would come back with the plan still in it.
      await queries.prefetchQuery(allPlans);
      onDeleted();
      return done;
    });
  useCommands([
    { title: "Edit the plan", keys: ["p"], run: () => setDialog("edit") },
    { title: "Export its ticket", keys: ["Mod+e"], run: () => setDialog("ticket") },
    { title: doneLabel, run: markDone },
    { title: "Delete the plan", run: remove },
  ]);

  return (
    <div className="page-head">
      <div>
        <Title>{plan.title}</Title>
        <p className="row-origin small">
          {plan.key}
          <PlanBadges plan={plan} />
        </p>
      </div>
      <div className="actions">
        <button
          className="button quiet"
          aria-label="Delete this plan"
          title="Delete this plan"
          onClick={remove}
        >
          <Trash2 />
        </button>
        {(plan.is_open || plan.is_done) && (
          <button className="button mark-done" onClick={markDone}>
            {plan.is_done ? <RotateCcw /> : <CircleCheck />}
            {doneLabel}
          </button>
        )}
        <button className="button" onClick={() => setDialog("edit")}>
          <Pencil />
          Edit plan
        </button>
        <button className="button primary" onClick={() => setDialog("ticket")}>
          <Ticket />
          Ticket
        </button>
      </div>
      {dialog === "edit" && <PlanDialog ids={ids} name={plan.title} plan={plan} onClose={close} />}
      {dialog === "ticket" && <ExportDialog only={ids} onClose={close} />}
    </div>
  );
}

function Terms({ plan }: { plan: PlanView }) {
  const due = plan.remove_by && (
    <Toned tone={plan.due.tone}>
      {plan.remove_by}, {plan.due.label}
    </Toned>
  );
  return (
    <section className="card padded" aria-label="Terms">
      <Facts
        facts={[
          ["Owner", plan.owner ?? "None yet"],
          ["Assignee", plan.assignee],
          ["Remove by", due ?? "No date yet"],
          ["Or sooner", plan.trigger],
          ["Replacement", plan.replacement_label],
          ["Until then", plan.temporary_label],
          ["Reason", plan.reason],
          ["Open questions", plan.open_questions],
          ["Note", plan.note],
          ["Ticket", plan.ticket && <WebLink key="ticket" address={plan.ticket} />],
          [
            "Decided",
            <span key="decided">
              <Moment at={plan.decided_at} /> by {plan.decided_by}
            </span>,
          ],
        ]}
      />
    </section>
  );
}

function CoveredPart({ plan, covered, go }: { plan: string; covered: Covered; go: Go }) {
  const { id, row, title, state, badge, sentence, candidates } = covered;
  const act = useAction();
  const settle = (now: string | null) => () => act(() => backend.settle(plan, id, now));
  return (
    <div className="padded stacked">
      <p className="section-head">
        {row ? (
          <button className="link" onClick={() => go({ name: "decision", id: row })}>
            {title}
          </button>
        ) : (
          title
        )}
        <Badge badge={badge} />
      </p>
      {sentence && <p className="muted small">{sentence}</p>}
      {state === "ambiguous" && (
        <div className="actions wrapping">
          {candidates.map((candidate) => (
            <button key={candidate.id} className="button slim" onClick={settle(candidate.id)}>
              It is {candidate.label}
            </button>
          ))}
          <button className="button slim" onClick={settle(null)}>
            It is gone
          </button>
        </div>
      )}
    </div>
  );
}
