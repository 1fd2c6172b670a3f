import { Layers } from "lucide-react";
import { useState } from "react";
import type { AlikeRow } from "../bindings";
import { useCommands } from "../parts/commands";
import { Dialog } from "../parts/Dialog";
import { count } from "../parts/Text";

type Props = { rows: AlikeRow[]; also: string[]; onChange: (also: string[]) => void };

/** Lets one record settle the rows that are like the slide's own, once the room has seen them. */
export function AlikeRows({ rows, also, onChange }: Props) {
  const [isOpen, setIsOpen] = useState(false);
  useCommands([{ title: "Decide similar rows too", keys: ["s"], run: () => setIsOpen(true) }]);
  return (
    <>
      <button
        type="button"
        className="button slim alike"
        title="Decide similar rows too (S)"
        data-on={also.length > 0}
        onClick={() => setIsOpen(true)}
      >
        <Layers />
        {also.length > 0 ? `With ${also.length} of ${rows.length}` : rows.length} similar
      </button>
      {isOpen && (
        <Choice rows={rows} also={also} onChange={onChange} onClose={() => setIsOpen(false)} />
      )}
    </>
  );
}

function Choice({ rows, also, onChange, onClose }: Props & { onClose: () => void }) {
  const all = rows.map((row) => row.id);
  const [ticked, setTicked] = useState(new Set(also.length > 0 ? also : all));
  const toggle = (id: string) =>
    setTicked(new Set(all.filter((it) => ticked.has(it) !== (it === id))));
  const areAll = ticked.size === all.length;
  return (
    <Dialog
      className="alike-dialog"
      title="Decide similar rows too"
      subtitle="They are in the same server and match the same rules. The ticked ones join this plan."
      onSubmit={() => {
        onChange([...ticked]);
        onClose();
      }}
      onClose={onClose}
      footer={
        <>
          <button
            type="button"
            className="button quiet aside"
            onClick={() => setTicked(new Set(areAll ? [] : all))}
          >
            {areAll ? "Tick none" : "Tick all"}
          </button>
          <button className="button primary" data-first-focus>
            {ticked.size > 0 ? `Include ${count(ticked.size, "row")}` : "Include none"}
          </button>
        </>
      }
    >
      <ul className="divided">
        {rows.map(({ id, sentence }) => (
          <li key={id}>
            <label className="check">
              <input type="checkbox" checked={ticked.has(id)} onChange={() => toggle(id)} />
              {sentence}
            </label>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
