import { useState } from "react";

/** When a meeting began, and its agenda once the room has chosen one. */
export type Held = { since: string; chosen?: string[] };

const day = (at: string) => new Date(at).toDateString();

/** A new meeting. The last one that recorded something can be taken up again on its day. */
export function useSitting(workspace: string) {
  const key = `meeting in ${workspace}`;
  const [held, setHeld] = useState<Held>(() => ({ since: new Date().toISOString() }));
  const [last, setLast] = useState<Held | null>(() => JSON.parse(localStorage.getItem(key)!));

  return {
    ...held,
    earlier: last && last.since !== held.since && day(last.since) === day(held.since) ? last : null,
    hold: setHeld,
    remember(chosen: string[]) {
      const present = { since: held.since, chosen };
      localStorage.setItem(key, JSON.stringify(present));
      setLast(present);
    },
  };
}
