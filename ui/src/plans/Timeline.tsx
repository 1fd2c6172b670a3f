import "./timeline.css";

import { useQuery } from "@tanstack/react-query";
import { CalendarCheck } from "lucide-react";
import { backend } from "../backend";
import type { Timeline as TimelineView, TimelineLane, TimelinePlan } from "../bindings";
import { Some } from "../parts/Some";
import { Empty, Loaded } from "../parts/States";
import { count } from "../parts/Text";
import { ToneIcon } from "../parts/Tone";
import type { Go } from "../shell/screen";
import { type Axis, axis, percent, shifted, stack } from "./calendar";

/** The share of the axis that a label takes. The style sheet leaves as much after its end. */
const labelRoom = 0.25;
// One date far away would press all the others together.
const [mostDaysBack, mostDaysAhead] = [200, 540];

type Ways = {
  go: Go;
  /** Shows the table, searched for these words. */
  onList: (search: string) => void;
};

export function Timeline(ways: Ways) {
  const timeline = useQuery({ queryKey: ["timeline"], queryFn: backend.timeline });
  return (
    <div className="card">
      <Loaded query={timeline}>
        {(data) =>
          data.lanes.length > 0 ? (
            <Chart timeline={data} {...ways} />
          ) : (
            <Empty
              icon={CalendarCheck}
              title="No open plans"
              text="Each open plan stands here on its removal date, beside its owner."
            />
          )
        }
      </Loaded>
    </div>
  );
}

function axisOf({ marks, lanes }: TimelineView): Axis {
  const today = marks.find((mark) => mark.is_today)!.date;
  const planned = lanes.flatMap((lane) => lane.plans.flatMap((plan) => plan.remove_by ?? []));
  const [floor, ceiling] = [shifted(today, -mostDaysBack), shifted(today, mostDaysAhead)];
  const dates = [...marks.map((mark) => mark.date), ...planned].toSorted();
  const [first, last] = [dates[0]!, dates.at(-1)!];
  return axis(
    shifted(first < floor ? floor : first, -7),
    shifted(last > ceiling ? ceiling : last, 7),
  );
}

function Chart({ timeline, ...ways }: Ways & { timeline: TimelineView }) {
  const { lanes } = timeline;
  // Most SDKs were released on one day, which needs only one label.
  const days = Map.groupBy(timeline.marks, (mark) => `${mark.date} ${mark.is_today}`);
  const marks = Array.from(days.values(), (same) => ({
    ...same[0]!,
    label: same.map((mark) => mark.label).join(", "),
  }));
  const scale = axisOf(timeline);
  const lines = stack(
    marks.map((mark) => scale.share(mark.date)),
    labelRoom,
  );
  return (
    <section className="timeline divided" aria-label="Timeline by owner">
      <div className="timeline-lane">
        <div className="timeline-key">
          <p className="muted small">Releases that break what you use, and deadlines</p>
          <span className="column-heads">Owner</span>
        </div>
        <div className="track small">
          {marks.map(({ date, label, tone }, index) => (
            <p
              key={date + label}
              className="mark-label"
              data-tone={tone}
              style={{ gridRow: lines[index]! + 1, left: percent(scale.share(date)) }}
            >
              <strong>{scale.label(date)}</strong> {label}
            </p>
          ))}
          <Months axis={scale} />
        </div>
      </div>
      <Some items={lanes} atFirst={15}>
        {(lane) => (
          <Lane key={lane.owner} lane={lane} scale={scale} timeline={timeline} {...ways} />
        )}
      </Some>
    </section>
  );
}

function Months({ axis: { months } }: { axis: Axis }) {
  return (
    <div className="months muted" aria-hidden>
      {months.map(({ share, label }) => (
        <span key={share} style={{ left: percent(share) }}>
          {label}
        </span>
      ))}
    </div>
  );
}

const mostOnADay = 3;

type LaneProps = Ways & { lane: TimelineLane; scale: Axis; timeline: TimelineView };

function Lane({ lane: { owner, plans }, scale, timeline, go, onList }: LaneProps) {
  // Many plans on one day are one pin, which leads to the table.
  const pins = [...Map.groupBy(plans, (plan) => plan.remove_by).values()].flatMap((sameDay) =>
    sameDay.length > mostOnADay ? [sameDay] : sameDay.map((plan) => [plan]),
  );
  const shares = pins.map(([plan]) => (plan!.remove_by ? scale.share(plan!.remove_by) : 1));
  const lines = stack(shares, labelRoom);

  const open = ([plan, ...others]: TimelinePlan[]) =>
    others.length > 0
      ? onList(`${owner ?? ""} ${plan!.remove_by ?? plan!.due.label}`.trim())
      : go({ name: "plan", id: plan!.key });

  return (
    <div className="timeline-lane">
      <div className="stacked">
        <h2>{owner ?? "No owner"}</h2>
        <span className="muted small">{count(plans.length, "plan")}</span>
      </div>
      <div className="track small">
        {timeline.marks.map(({ date, label, tone, is_today }) => (
          <span
            key={date + label}
            className="mark-line"
            data-tone={tone}
            data-today={is_today}
            style={{ left: percent(scale.share(date)) }}
          />
        ))}
        {pins.map((pin, index) => {
          const { key, title, remove_by, due } = pin[0]!;
          return (
            <button
              key={key}
              className="pin"
              title={`${pin[1] ? "" : `${title}: `}${due.label}`}
              data-tone={due.tone}
              data-dated={remove_by !== null}
              style={{ gridRow: lines[index]! + 1, left: percent(shares[index]!) }}
              onClick={() => open(pin)}
            >
              <strong>{pin[1] ? count(pin.length, "plan") : title}</strong>
              <span className="toned">
                {due.tone !== "neutral" && <ToneIcon tone={due.tone} />}
                {remove_by ? scale.label(remove_by) : due.label}
                {remove_by && <span className="unseen">{due.label}</span>}
              </span>
            </button>
          );
        })}
      </div>
    </div>
  );
}
