import { useQuery } from "@tanstack/react-query";
import { ClipboardPen, Pencil, Ticket } from "lucide-react";
import { useState } from "react";
import type { PlanView } from "../bindings";
import { useCommands } from "../parts/commands";
import { Toned } from "../parts/Tone";
import { ExportDialog } from "../plans/ExportDialog";
import { choicesFor, PlanDialog, wholePlan } from "../plans/PlanDialog";
import type { Go } from "../shell/screen";

type Props = {
  /** Of the row, or of one of its generations. */
  id: string;
  name: string;
  plan: PlanView | null;
  go: Go;
};

export function PlanSummary({ id, name, plan, go }: Props) {
  const [dialog, setDialog] = useState<"plan" | "ticket" | null>(null);
  // The form then opens whole, and does not grow under the pointer.
  useQuery({ ...choicesFor([id]), notifyOnChangeProps: [] });
  useQuery({ ...wholePlan(plan?.key), notifyOnChangeProps: [] });
  const close = () => setDialog(null);
  const verb = plan ? "Edit plan" : "Make a plan";
  useCommands([
    { title: verb, keys: ["p"], run: () => setDialog("plan") },
    plan && { title: "Export its ticket", keys: ["Mod+e"], run: () => setDialog("ticket") },
  ]);

  return (
    <div className="actions plan-actions">
      {plan && (
        <button
          className="plan-summary small"
          title={`Open ${plan.key}`}
          onClick={() => go({ name: "plan", id: plan.key })}
        >
          <strong className="clipped">{plan.owner ?? "No owner"}</strong>
          <span className="clipped muted">{plan.replacement_label}</span>
          <span className="muted">
            <Toned tone={plan.due.tone}>
              {[plan.remove_by, plan.due.label].filter(Boolean).join(", ")}
            </Toned>
          </span>
        </button>
      )}
      <button className={plan ? "button" : "button primary"} onClick={() => setDialog("plan")}>
        {plan ? <Pencil /> : <ClipboardPen />}
        {verb}
      </button>
      {plan && (
        <button className="button primary" onClick={() => setDialog("ticket")}>
          <Ticket />
          Ticket
        </button>
      )}
      {dialog === "plan" && <PlanDialog ids={[id]} name={name} plan={plan} onClose={close} />}
      {dialog === "ticket" && <ExportDialog only={[id]} onClose={close} />}
    </div>
  );
}
