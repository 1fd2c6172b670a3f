import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowRight, ClipboardPen } from "lucide-react";
import { useState } from "react";
import { backend } from "../backend";
import type {
  Assessment,
  MapScope,
  OptionView,
  PlanView,
  ShiftView,
  WhatIfForm,
} from "../bindings";
import { MapCard } from "../map/MapCard";
import { Radios } from "../parts/Radios";
import { Select } from "../parts/Select";
import { Loaded } from "../parts/States";
import { Badge, Toned } from "../parts/Tone";
import { PlanDialog } from "../plans/PlanDialog";
import { Bullets, Rated } from "./Findings";

type Props = { assessment: Assessment; name: string; plan: PlanView | null };

const restricting = "restrict:";
const mostPills = 2;

export function Options({ assessment: { id, options, restrictions }, name, plan }: Props) {
  const planned = options.find((it) => it.replacement === plan?.replacement);
  const [chosen, setChosen] = useState<string>((planned ?? options[0])?.replacement ?? "");
  const [planning, setPlanning] = useState(false);
  const option = options.find((it) => it.replacement === chosen);
  const refusals = restrictions.map(({ value, label }) => ({ value: restricting + value, label }));
  const change: WhatIfForm = {
    replacement: option?.replacement ?? null,
    restrict: option ? null : chosen.slice(restricting.length),
  };
  const scope: MapScope = option
    ? { of: "change", id, replacement: option.replacement }
    : { of: "restriction", id, tool: change.restrict || null };

  return (
    <>
      <div className="tries small">
        <Radios
          legend="What if"
          options={[
            ...options.map(({ replacement, label, is_recommended }) => ({
              value: replacement,
              label,
              mark: is_recommended && <span className="recommended">Recommended</span>,
            })),
            ...(restrictions.length > mostPills ? [] : refusals),
          ]}
          value={chosen}
          onChange={setChosen}
        />
        {restrictions.length > mostPills && (
          <div className="toolbar">
            <Select
              aria-label="Restrict the executor"
              className={option ? "wide" : "wide narrows"}
              options={[
                [options[0]!.replacement, "Restrict the executor…"],
                ...refusals.map(({ value, label }) => [value, label] as const),
              ]}
              value={option ? options[0]!.replacement : chosen}
              onChange={setChosen}
            />
          </div>
        )}
        {/* Above the picture, whose height is known only once it is drawn. */}
        <button className="button slim" disabled={!option} onClick={() => setPlanning(true)}>
          <ClipboardPen />
          Plan this
        </button>
      </div>
      <div className="today-after tab-panel">
        <MapCard key={id} scope={scope}>
          <Outcome id={id} change={change} option={option} />
          <Comparison options={options} chosen={option} />
        </MapCard>
      </div>
      {planning && (
        <PlanDialog
          ids={[id]}
          name={name}
          plan={plan}
          replacement={option}
          onClose={() => setPlanning(false)}
        />
      )}
    </>
  );
}

type OutcomeProps = {
  id: string;
  change: WhatIfForm;
  /** Absent for a restriction. */
  option: OptionView | undefined;
};

function Outcome({ id, change, option }: OutcomeProps) {
  const whatIf = useQuery({
    queryKey: ["what-if", id, change],
    queryFn: () => backend.whatIf(id, change),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={whatIf}>
      {({ summary, before, after, closes, stays, opens, checklist }) => (
        <>
          <div className="stacked outcome" aria-live="polite">
            <p className="actions">
              <Badge badge={before} solid />
              <ArrowRight aria-label="becomes" />
              <Badge badge={after} solid />
              <strong>{summary}</strong>
            </p>
            {option && (
              <p className="muted">
                {[option.meaning, ...option.reasons.filter((it) => it !== summary)].join(" ")}
              </p>
            )}
          </div>
          <div className="side-by-side">
            <section className="card padded shifts">
              <Shifts title="Closes" shifts={closes} />
              <Shifts title="Stays open" shifts={stays} />
              <Shifts title="Is new" shifts={opens} />
              {closes.length + stays.length + opens.length === 0 && (
                <p className="muted">There is no finding, today or after.</p>
              )}
            </section>
            {checklist.length > 0 && (
              <section className="card padded stacked">
                <h2>What it takes</h2>
                <Bullets items={checklist} />
              </section>
            )}
          </div>
        </>
      )}
    </Loaded>
  );
}

function Shifts({ title, shifts }: { title: string; shifts: ShiftView[] }) {
  if (shifts.length === 0) return null;
  return (
    <div className="stacked">
      <h2>{title}</h2>
      {shifts.map(({ severity_badge, sentence }, index) => (
        <Rated key={index} badge={severity_badge} sentence={sentence} />
      ))}
    </div>
  );
}

function Comparison({ options, chosen }: { options: OptionView[]; chosen?: OptionView }) {
  return (
    <div className="card comparison">
      <table>
        <thead className="column-heads">
          <tr>
            <th>Side by side</th>
            <th>Who pays</th>
            <th>What users notice</th>
            <th>What stays open</th>
          </tr>
        </thead>
        <tbody className="small">
          {options.map((option) => (
            <tr key={option.replacement} aria-current={option === chosen}>
              <th scope="row">
                {option.label}
                {option.is_recommended && <p className="recommended">Recommended</p>}
                {option.is_temporary && <p className="muted">Temporary</p>}
              </th>
              <td>{option.payer}</td>
              <td>{option.users_notice}</td>
              <td>
                <Toned tone={option.leaves_a_gap ? "danger" : "neutral"}>
                  {option.stays_open.join(". ") || "No finding"}.
                </Toned>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
