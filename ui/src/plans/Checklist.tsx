import { Plus, X } from "lucide-react";
import { useState } from "react";
import { backend } from "../backend";
import type { Done, PlanForm, PlanView } from "../bindings";
import { useAction } from "../parts/Toast";

export function Checklist({ plan: { key, checklist } }: { plan: PlanView }) {
  const [typed, setTyped] = useState("");
  const act = useAction();
  const change = (form: Omit<PlanForm, "ids">) => backend.setPlan({ ids: [key], ...form });

  return (
    <section className="card padded checklist">
      <div className="section-head">
        <h2>Checklist</h2>
        {checklist.length > 0 && (
          <span className="muted small">
            {checklist.filter((task) => task.is_done).length} of {checklist.length} done
          </span>
        )}
      </div>
      {checklist.length === 0 && <p className="muted">Choosing a replacement fills this in.</p>}
      <ul>
        {checklist.map(({ key: task, text, is_done, is_own }) => (
          <li key={task} className="section-head">
            <Task
              text={text}
              isDone={is_done}
              onTick={(on) => change(on ? { tick: [task] } : { untick: [task] })}
            />
            {is_own && (
              <button
                className="button slim quiet"
                aria-label={`Take away ${text}`}
                onClick={() => act(() => change({ remove_tasks: [task] }))}
              >
                <X />
              </button>
            )}
          </li>
        ))}
      </ul>
      <form
        className="field-row"
        onSubmit={(event) => {
          event.preventDefault();
          act(() => change({ add_tasks: [typed] }), { onSuccess: () => setTyped("") });
        }}
      >
        <input
          className="input"
          aria-label="A task of your own"
          placeholder="A task of your own"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button className="button" disabled={!typed.trim()}>
          <Plus />
          Add task
        </button>
      </form>
    </section>
  );
}

type TaskProps = { text: string; isDone: boolean; onTick: (on: boolean) => Promise<Done> };

function Task({ text, isDone, onTick }: TaskProps) {
  // The box answers at once, and shows the stored state again when the change has gone through.
  const [wanted, setWanted] = useState<boolean>();
  const act = useAction();
  return (
    <label className="check" data-checked={wanted ?? isDone}>
      <input
        type="checkbox"
        checked={wanted ?? isDone}
        onChange={({ target: { checked } }) => {
          setWanted(checked);
          act(() => onTick(checked), { onSettled: () => setWanted(undefined) });
        }}
      />
      {text}
    </label>
  );
}
