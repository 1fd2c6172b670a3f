import { ChevronRight, ClipboardList, Pencil, SearchX, Ticket, Trash2 } from "lucide-react";
import { useMemo, useState } from "react";
import { backend } from "../backend";
import type { PlanFlag, PlanView } from "../bindings";
import { useCommands } from "../parts/commands";
import { List } from "../parts/List";
import { searcher } from "../parts/matching";
import { Search } from "../parts/Search";
import { Select } from "../parts/Select";
import { Empty } from "../parts/States";
import { count } from "../parts/Text";
import { ListHead, Tick } from "../parts/Ticks";
import { useAction } from "../parts/Toast";
import { Badge, Toned } from "../parts/Tone";
import { useTicks } from "../parts/useTicks";
import type { Go } from "../shell/screen";
import { ExportDialog } from "./ExportDialog";
import { PlanDialog } from "./PlanDialog";

const filters = [
  ["all", "Every plan"],
  ["open", "Open"],
  ["overdue", "Overdue"],
  ["due_soon", "Due soon"],
  ["unowned", "No owner"],
  ["undated", "No date"],
  ["after_earliest_removal", "After the earliest removal"],
  ["closed", "Done"],
] as const;

function passes(plan: PlanView, filter: "all" | "open" | "closed" | PlanFlag): boolean {
  if (filter === "open" || filter === "closed") return plan.is_open === (filter === "open");
  return filter === "all" || plan.flags.includes(filter);
}

const keyOf = (plan: PlanView) => plan.key;

function textsOf({ key, title, owner, assignee, ticket, note, ...plan }: PlanView) {
  const labels = [plan.state_badge.label, plan.replacement_label, plan.remove_by, plan.due.label];
  return [key, title, owner, assignee, ticket, note, ...labels, ...plan.servers];
}

type Props = { plans: PlanView[]; from: string | undefined; go: Go };

type Searched = { search: string; onSearch: (search: string) => void };

export function PlanTable({ plans, from, search, onSearch, go }: Props & Searched) {
  const [filter, setFilter] = useState<(typeof filters)[number][0]>("all");
  const find = useMemo(() => searcher(plans, textsOf), [plans]);
  const listed = useMemo(
    () => find(search).filter((plan) => passes(plan, filter)),
    [find, search, filter],
  );

  if (plans.length === 0) return <NoPlans go={go} />;
  return (
    <>
      <div className="toolbar">
        <Search
          label="Search plans"
          hint="Tool, server or owner"
          value={search}
          onChange={onSearch}
        />
        <Select
          aria-label="Show"
          className={filter === "all" ? "wide" : "wide narrows"}
          options={filters.map(([value, label]) => [
            value,
            `${label} (${plans.filter((plan) => passes(plan, value)).length})`,
          ])}
          value={filter}
          onChange={setFilter}
        />
      </div>
      <div className="card">
        {listed.length > 0 ? (
          <Rows plans={listed} from={from} go={go} />
        ) : (
          <Empty icon={SearchX} title="No plan matches" text="The filters above leave none." />
        )}
      </div>
    </>
  );
}

function NoPlans({ go }: { go: Go }) {
  return (
    <div className="card">
      <Empty
        icon={ClipboardList}
        title="No plans yet"
        text="Open a decision and give it an owner, a replacement and a removal date."
      >
        <button className="button primary" onClick={() => go({ name: "decisions" })}>
          Go to decisions
        </button>
      </Empty>
    </div>
  );
}

function Rows({ plans, from, go }: Props) {
  const ticks = useTicks(plans, keyOf, from);
  const [dialog, setDialog] = useState<{ kind: "edit" | "export"; plans: PlanView[] }>();
  const act = useAction();
  const open = (kind: "edit" | "export") => () => setDialog({ kind, plans: ticks.meant });
  const close = () => setDialog(undefined);
  useCommands([ticks.meant[0] && { title: "Edit these plans", keys: ["p"], run: open("edit") }]);
  const single = dialog?.plans.length === 1 ? dialog.plans[0] : undefined;

  const columns = (
    <div className="plan-row column-heads" aria-hidden>
      <span>Remove by</span>
      <span>{count(plans.length, "plan")}</span>
      <span>Owner</span>
      <span>Replacement</span>
    </div>
  );
  return (
    <>
      <ListHead ticks={ticks} columns={columns}>
        <button className="button slim primary" onClick={open("edit")}>
          <Pencil />
          Edit
        </button>
        <button className="button slim" onClick={open("export")}>
          <Ticket />
          Tickets
        </button>
        <button
          className="button slim"
          onClick={() => act(() => backend.clearPlan(ticks.ticked.map(keyOf)))}
        >
          <Trash2 />
          Delete
        </button>
      </ListHead>
      <List
        label="Plans"
        className="plan-rows ticked"
        items={plans}
        keyOf={keyOf}
        start={from}
        ticks={ticks}
      >
        {(plan) => (
          <>
            <Tick ticks={ticks} item={plan} name={plan.title} />
            <button
              className="plan-row"
              data-stop
              onClick={() => go({ name: "plan", id: plan.key })}
            >
              <Cells plan={plan} />
            </button>
          </>
        )}
      </List>
      {dialog?.kind === "export" && <ExportDialog only={dialog.plans.map(keyOf)} onClose={close} />}
      {dialog?.kind === "edit" && (
        <PlanDialog
          ids={dialog.plans.map(keyOf)}
          name={single?.title ?? count(dialog.plans.length, "plan")}
          plan={single}
          onClose={close}
        />
      )}
    </>
  );
}

function Cells({ plan }: { plan: PlanView }) {
  const done = plan.checklist.filter((task) => task.is_done).length;
  return (
    <>
      <Due plan={plan} />
      <span className="stacked">
        <strong>{plan.title}</strong>
        <span className="row-origin small">
          <span className="row-server">{plan.key}</span>
          {plan.checklist.length > 0 && (
            <span>
              {done} of {count(plan.checklist.length, "task")} done
            </span>
          )}
          <PlanBadges plan={plan} />
        </span>
      </span>
      <span className="stacked">
        {plan.owner ?? <span className="muted">No owner</span>}
        <span className="muted small">{plan.assignee}</span>
      </span>
      <span className="stacked">
        {plan.replacement_label}
        {plan.temporary_label && (
          <span className="muted small">Until then: {plan.temporary_label}</span>
        )}
      </span>
      <ChevronRight />
    </>
  );
}

export function PlanBadges({ plan }: { plan: PlanView }) {
  return [plan.state_badge, ...plan.warnings].map((it) => <Badge key={it.label} badge={it} />);
}

export function Due({ plan }: { plan: PlanView | null }) {
  if (!plan?.remove_by) return <span className="muted">No date</span>;
  return (
    <span className="stacked">
      {plan.remove_by}
      <span className="muted small">
        <Toned tone={plan.due.tone}>{plan.due.label}</Toned>
      </span>
    </span>
  );
}
