import { ArrowRight, CalendarCheck, History } from "lucide-react";
import { useRef, useState } from "react";
import type { Agenda } from "../bindings";
import { useCommands } from "../parts/commands";
import { Keys } from "../parts/Keys";
import { Empty } from "../parts/States";
import { count, Title } from "../parts/Text";
import { Badge } from "../parts/Tone";
import { Hints } from "./Hints";
import type { Held } from "./useSitting";

/** More than any meeting gets through. The rest is a press away. */
const batch = 20;

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });

type Props = {
  agenda: Agenda;
  chosen: Set<string>;
  earlier: Held | null;
  onChoose: (ids: string[]) => void;
  onTakeUp: (meeting: Held) => void;
  onStart: () => void;
};

export function AgendaSlide({ agenda, chosen, earlier, onChoose, onTakeUp, onStart }: Props) {
  const list = useRef<HTMLOListElement>(null);
  const [most, setMost] = useState(batch);
  const items = agenda.items.filter(
    (item, index) => index < most || item.is_proposed || chosen.has(item.id),
  );

  const step = (by: number) => () => {
    const boxes = [...(list.current?.querySelectorAll("input") ?? [])];
    const at = boxes.findIndex((box) => box === document.activeElement);
    boxes[at < 0 ? 0 : at + by]?.focus();
  };
  const takeUp = earlier && {
    title: `Take up the meeting of ${clock.format(new Date(earlier.since))}`,
    keys: ["r"],
    run: () => onTakeUp(earlier),
  };
  useCommands([
    takeUp,
    { title: "Next item", keys: ["ArrowDown"], keysOnly: true, run: step(1) },
    { title: "Previous item", keys: ["ArrowUp"], keysOnly: true, run: step(-1) },
  ]);

  function toggle(id: string) {
    onChoose(agenda.items.map((item) => item.id).filter((it) => chosen.has(it) !== (it === id)));
  }

  return (
    <section className="slide">
      <header className="slide-head">
        <p className="slide-marks muted">Sampling review · {agenda.when}</p>
        <Title>{agenda.headline}</Title>
      </header>
      <div className="card slide-list">
        {items.length === 0 && (
          <Empty
            icon={CalendarCheck}
            title="Nothing to decide"
            text="Nothing that was read needs a decision."
          />
        )}
        <ol ref={list} className="divided" aria-label="Agenda">
          {items.map((item) => (
            <li key={item.id}>
              <label className="agenda-item" data-checked={chosen.has(item.id)}>
                <input
                  type="checkbox"
                  checked={chosen.has(item.id)}
                  onChange={() => toggle(item.id)}
                />
                <Badge badge={item.verdict} solid />
                <span className="agenda-sentence">{item.sentence}</span>
                <span className="agenda-state small">
                  <span className="clipped">{item.server}</span>
                  <span className="clipped muted">{item.decision ?? item.state.label}</span>
                </span>
              </label>
            </li>
          ))}
        </ol>
        {items.length < agenda.items.length && (
          <button type="button" className="button quiet" onClick={() => setMost(most + batch)}>
            Show more of the other {agenda.items.length - items.length}
          </button>
        )}
      </div>
      <Hints
        hints={[
          [["ArrowUp", "ArrowDown", " "], "choose"],
          [["ArrowRight"], "start"],
          [["Escape"], "leave"],
        ]}
      >
        <button
          type="button"
          className="button primary"
          disabled={chosen.size === 0}
          onClick={onStart}
        >
          Start with {count(chosen.size, "decision")}
          <ArrowRight />
        </button>
        {takeUp && (
          <button type="button" className="button" onClick={takeUp.run}>
            <History />
            {takeUp.title}
            <Keys keys={takeUp.keys} />
          </button>
        )}
      </Hints>
    </section>
  );
}
