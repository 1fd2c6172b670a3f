import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useId, useRef } from "react";
import { backend } from "../backend";
import type { ErrorCode, MapView, MeetingRecord, Slide } from "../bindings";
import { Legend, Sheet } from "../map/Drawing";
import { mapQuery, plain } from "../map/MapCard";
import { useCommands } from "../parts/commands";
import { Field } from "../parts/Field";
import { Loaded } from "../parts/States";
import { Title } from "../parts/Text";
import { Badge, Toned } from "../parts/Tone";
import { AlikeRows } from "./AlikeRows";
import { Hints } from "./Hints";

/** What is not recorded yet. Only trying another replacement is nothing to lose. */
export type Draft = { record: MeetingRecord; isTyped: boolean };

type Props = {
  id: string;
  since: string;
  draft: Draft | undefined;
  onDraft: (draft: Draft | undefined) => void;
  onRecorded: () => void;
};

export function DecisionSlide(props: Props) {
  const { id, since } = props;
  const slide = useQuery({
    queryKey: ["slide", id, since],
    queryFn: () => backend.slide(id, since),
  });
  return <Loaded query={slide}>{(data) => <Shown {...props} slide={data} />}</Loaded>;
}

function Shown({ id, slide, draft, onDraft, onRecorded }: Props & { slide: Slide }) {
  const { item, choices } = slide;
  const root = useRef<HTMLElement>(null);
  const owners = useId();
  const record = draft?.record ?? slide.record;
  const { replacement } = record;
  const chosen = choices.findIndex((it) => it.replacement === replacement);
  const choice = choices[chosen];
  const query = plain({ of: "change", id, replacement });
  const map = useQuery({ ...mapQuery(query), placeholderData: keepPreviousData });

  const focus = (selector: string) => root.current?.querySelector<HTMLElement>(selector)?.focus();
  const save = useMutation({
    mutationFn: backend.record,
    onSuccess: () => {
      onDraft(undefined);
      onRecorded();
      focus("h1");
    },
  });
  const failed = (code: ErrorCode) => save.error?.code === code;

  function edit(change: Partial<MeetingRecord>) {
    const next = { ...record, ...change };
    save.reset();
    const differs = (field: keyof MeetingRecord) =>
      String(next[field]) !== String(slide.record[field]);
    const isTyped = (["also", "owner", "remove_by", "open_questions"] as const).some(differs);
    onDraft(isTyped || differs("replacement") ? { record: next, isTyped } : undefined);
  }
  const turn = (by: number) => () =>
    edit({ replacement: choices.at((chosen + by) % choices.length)?.replacement });
  useCommands([
    { title: "Next replacement", keys: ["ArrowDown"], run: turn(1) },
    { title: "Previous replacement", keys: ["ArrowUp"], run: turn(-1) },
    { title: "Type the decision", keys: ["d"], run: () => focus("input") },
  ]);

  function onKeyDown(event: KeyboardEvent) {
    const isTyping = event.target instanceof HTMLInputElement && !event.target.closest("dialog");
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape" && isTyping) focus("h1");
    else if (event.key === "Enter" && event.target instanceof HTMLHeadingElement) focus("input");
    else return;
    event.preventDefault();
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- it hears its controls' keys
    <section ref={root} className="slide" onKeyDown={onKeyDown}>
      <header className="slide-head">
        <div className="slide-marks">
          <Badge badge={item.verdict} solid />
          <strong className="clipped">{item.server}</strong>
          <output className="slide-state clipped">
            {draft ? (
              <span className="muted">Not recorded yet</span>
            ) : (
              <Toned tone={item.state.tone}>
                {[item.state.label, item.decision].filter(Boolean).join(": ")}
              </Toned>
            )}
          </output>
          {slide.warning && (
            <span className="clipped small">
              <Toned tone="warning">{slide.warning}</Toned>
            </span>
          )}
          {slide.alike.length > 0 && (
            <AlikeRows rows={slide.alike} also={record.also} onChange={(also) => edit({ also })} />
          )}
        </div>
        <Title>{item.sentence}</Title>
      </header>
      <div className="slide-picture">
        <div className="whole">
          <Loaded query={map}>{(view) => <WholePicture view={view} />}</Loaded>
        </div>
        <p className="aside">
          <strong>{choice?.is_recommended ? "Recommended:" : "Not recommended:"}</strong>{" "}
          {choice?.reasons}
        </p>
        {slide.findings.map(({ tone, message }, index) => (
          <p key={index} className="aside">
            <Toned tone={tone}>{message}</Toned>
          </p>
        ))}
      </div>
      <fieldset className="choices" aria-label="Replacement">
        {choices.map((it) => (
          <button
            key={it.replacement}
            type="button"
            aria-pressed={it === choice}
            onClick={() => edit({ replacement: it.replacement })}
          >
            {it.label}
            {it.is_recommended && <span className="advice">recommended</span>}
          </button>
        ))}
      </fieldset>
      {save.error ? (
        <p className="consequence" role="alert">
          <Toned tone="danger">
            {save.error.message} {save.error.nextStep}
          </Toned>
        </p>
      ) : (
        <div className="consequence">
          <p>
            <strong>Who pays:</strong> {choice?.payer}
          </p>
          <p>
            <strong>Users notice:</strong> {choice?.users_notice}
          </p>
        </div>
      )}
      <form
        className="record"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate(record, { onError: ({ code }) => focus(`[name=${code}]`) });
        }}
      >
        <Field
          label="Owner"
          name="invalid_owner"
          list={owners}
          value={record.owner}
          data-invalid={failed("invalid_owner")}
          onChange={(owner) => edit({ owner })}
        />
        <Field
          label="Remove by"
          name="invalid_date"
          placeholder="YYYY-MM-DD"
          value={record.remove_by}
          data-invalid={failed("invalid_date")}
          onChange={(remove_by) => edit({ remove_by })}
        />
        <Field
          label="Open questions"
          value={record.open_questions}
          onChange={(open_questions) => edit({ open_questions })}
        />
        <button className="button primary">
          {record.also.length > 0 ? `Record for ${record.also.length + 1}` : "Record"}
        </button>
        <datalist id={owners}>
          {slide.known_owners.map((owner) => (
            <option key={owner}>{owner}</option>
          ))}
        </datalist>
      </form>
      <Hints
        hints={[
          [["ArrowUp", "ArrowDown"], "replacement"],
          [["Enter"], "type, then record"],
          [["ArrowLeft", "ArrowRight"], "slide"],
        ]}
      >
        {map.data && <Legend entries={map.data.picture.legend} />}
      </Hints>
    </section>
  );
}

/** Shrinks to fit, because a room cannot scroll. */
function WholePicture({ view: { picture, parts } }: { view: MapView }) {
  const ratio = picture.width / (picture.heading_height + picture.body_height);
  return (
    <Sheet picture={picture} width={`min(100cqw, ${100 * ratio}cqh)`}>
      <ul className="unseen" aria-label="Steps, today and after">
        {parts.map(({ id, role, name }) => role === "node" && <li key={id}>{name}</li>)}
      </ul>
    </Sheet>
  );
}
