import { useState } from "react";
import { useCommands } from "./commands";

export type Ticks<T> = ReturnType<typeof useTicks<T>>;

/** The ticked items of a list. One that a filter hides does not count, so it is never changed. */
export function useTicks<T>(items: T[], keyOf: (item: T) => string, start?: string) {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  const [focusKey, setFocusKey] = useState(start);
  const [lastKey, setLastKey] = useState<string>();
  const ticked = keys.size > 0 ? items.filter((item) => keys.has(keyOf(item))) : [];
  const indexOf = (key: string | undefined) => items.findIndex((item) => keyOf(item) === key);
  const focused = items[indexOf(focusKey)];

  /** With `range`, also all between this item and the one that was ticked before. */
  function toggle(item: T, range = false) {
    const [key, next] = [keyOf(item), new Set(keys)];
    const [here, before] = [indexOf(key), indexOf(lastKey)];
    const from = range && before >= 0 ? before : here;
    for (const each of items.slice(Math.min(from, here), Math.max(from, here) + 1)) {
      next[keys.has(key) ? "delete" : "add"](keyOf(each));
    }
    setKeys(next);
    setLastKey(key);
  }
  const tickAll = () => setKeys(new Set(items.map(keyOf)));
  const clear = () => setKeys(new Set());

  useCommands([
    focused && { title: "Tick the row", keys: ["x"], keysOnly: true, run: () => toggle(focused) },
    items.length > 0 && { title: "Tick every row", keys: ["Mod+a"], run: tickAll },
    ticked.length > 0 && { title: "Clear the ticks", keys: ["Escape"], run: clear },
  ]);

  return {
    ticked,
    /** What a shortcut acts on: the ticked items, else the one that had the focus last. */
    meant: ticked.length > 0 ? ticked : focused ? [focused] : [],
    areAll: ticked.length === items.length,
    has: (item: T) => keys.has(keyOf(item)),
    onFocus: (item: T) => setFocusKey(keyOf(item)),
    toggle,
    tickAll,
    clear,
  };
}
