import { type ReactNode, useState } from "react";

type Props<T> = { items: T[]; atFirst: number; children: (item: T, index: number) => ReactNode };

const batch = 15;

/** The first few of many, and a way to the rest. */
export function Some<T>({ items, atFirst, children }: Props<T>) {
  const [limit, setLimit] = useState(atFirst);
  const left = items.length - limit;
  return (
    <>
      {items.slice(0, limit).map(children)}
      {left > 0 && (
        <button type="button" className="link more small" onClick={() => setLimit(limit + batch)}>
          Show {left > batch ? `${batch} of ${left.toLocaleString("en")}` : left} more
        </button>
      )}
    </>
  );
}
