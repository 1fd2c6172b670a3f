import "./decision.css";
import "./review.css";

import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { backend } from "../backend";
import type { GenerationView, Row, RowDetail } from "../bindings";
import { RowOrigin } from "../decisions/RowList";
import { DecisionMap } from "../map/DecisionMap";
import { Back } from "../parts/Back";
import { useCommands } from "../parts/commands";
import { Select } from "../parts/Select";
import { Loaded } from "../parts/States";
import { Tabs } from "../parts/Tabs";
import { Title } from "../parts/Text";
import { Badge, Toned } from "../parts/Tone";
import type { Go } from "../shell/screen";
import { Controls, Corrections, Questions } from "./Controls";
import { Findings } from "./Findings";
import { Options } from "./Options";
import { PlanSummary } from "./PlanSummary";

const parts = {
  findings: Findings,
  questions: Questions,
  controls: Controls,
  options: Options,
  statements: Corrections,
};

export type DecisionTab = "path" | keyof typeof parts;

type Head = Pick<RowDetail, "row" | "generations">;

type Props = {
  id: string;
  /** The list that the user came from. */
  rows: Row[];
  tab: DecisionTab;
  onTab: (tab: DecisionTab) => void;
  go: Go;
};

export function Decision(props: Props) {
  const { id, rows } = props;
  const row = rows.find((it) => it.id === id);
  const detail = useQuery<Head>({
    queryKey: ["detail", id],
    queryFn: () => backend.detail(id),
    // The list already holds the heading, so the picture need not wait for it.
    placeholderData: row && { row, generations: [] },
  });
  return (
    <div className="page detail decision" data-tab={props.tab}>
      <Pager {...props} />
      <Loaded query={detail}>{(data) => <Detail {...props} detail={data} />}</Loaded>
    </div>
  );
}

function Pager({ id, rows: current, go }: Props) {
  // Planning a decision can take it off the list, and the way to the next one must stay.
  const [rows] = useState(current);
  const index = rows.findIndex((row) => row.id === id);
  const turn = (step: number) => {
    const next = index >= 0 && rows[index + step];
    if (next) go({ name: "decision", id: next.id });
  };
  useCommands([
    { title: "Previous decision", keys: ["["], run: () => turn(-1) },
    { title: "Next decision", keys: ["]"], run: () => turn(1) },
  ]);

  return (
    <Back to="decisions" onBack={() => go({ name: "decisions", from: id })}>
      {index >= 0 && (
        <div className="actions muted">
          {index + 1} of {rows.length}
          <button
            className="button quiet"
            aria-label="Previous decision"
            title="Previous decision ([)"
            disabled={index === 0}
            onClick={() => turn(-1)}
          >
            <ChevronLeft />
          </button>
          <button
            className="button quiet"
            aria-label="Next decision"
            title="Next decision (])"
            disabled={index === rows.length - 1}
            onClick={() => turn(1)}
          >
            <ChevronRight />
          </button>
        </div>
      )}
    </Back>
  );
}

function Detail({ detail: { row, generations }, tab, onTab, go }: Props & { detail: Head }) {
  // Each caller of a shared helper has its own verdict, options and plan.
  const [callerId, setCallerId] = useState("");
  const caller = generations.find((it) => it.id === callerId);
  const { id, plan, verdict_badge } = caller ?? row;
  const whole = generations.length > 1 ? `all ${generations.length} callers` : row.name;
  const name = caller?.origin ?? whole;
  const assessment = useQuery({ queryKey: ["assessment", id], queryFn: () => backend.assess(id) });

  const known = assessment.data;
  // Until the review is there, so that the tabs do not move when it comes.
  const asksAModel = row.feature === "sampling" || row.feature === "provider_call";
  const tabs = (
    [
      { value: "path", label: "Path", key: "a" },
      { value: "findings", label: "Findings", key: "f", count: known?.findings.length ?? null },
      { value: "questions", label: "Five questions", key: "q" },
      { value: "controls", label: "Controls", key: "c" },
      { value: "options", label: "Options", key: "o" },
      {
        value: "statements",
        label: "Statements",
        key: "s",
        count: known?.statements.length || undefined,
      },
    ] as const
  ).filter(({ value }) => {
    if (value === "options") return known?.options.length !== 0;
    if (value !== "questions" && value !== "controls") return true;
    return known ? known[value].length > 0 : asksAModel;
  });
  const shown = tabs.some(({ value }) => value === tab) ? tab : "findings";
  const Part = shown === "path" ? null : parts[shown];

  return (
    <>
      <div>
        <Title>{row.sentence}</Title>
        <p className="decision-marks">
          <Badge badge={verdict_badge} solid />
          <RowOrigin row={row} />
        </p>
        <PlanSummary id={id} name={name} plan={plan} go={go} />
      </div>
      {row.plan_warning && (
        <p className="small plan-warning">
          <Toned tone="warning">{row.plan_warning}</Toned>
        </p>
      )}
      <Tabs
        label="Parts of the decision"
        tabs={tabs}
        value={shown}
        onChange={onTab}
        aside={
          generations.length > 1 && (
            <div className="toolbar">
              <Select
                aria-label="Caller"
                className={caller ? "wide narrows" : "wide"}
                options={[
                  ["", `All ${generations.length} callers`],
                  ...generations.map((it) => [it.id, callerLabel(it)] as const),
                ]}
                value={caller?.id ?? ""}
                onChange={setCallerId}
              />
            </div>
          )
        }
      >
        {Part ? (
          <Loaded query={assessment}>
            {(data) => <Part key={id} assessment={data} name={name} plan={plan} />}
          </Loaded>
        ) : (
          <DecisionMap key={id} id={id} told={row.sentence} />
        )}
      </Tabs>
    </>
  );
}

function callerLabel({ origin, verdict_badge, plan }: GenerationView): string {
  return `${origin}: ${verdict_badge.label}, ${plan ? (plan.owner ?? "no owner") : "no plan"}`;
}
