import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { memo, type ReactNode, useCallback, useLayoutEffect, useRef, useState } from "react";
import { useCommands } from "./commands";
import type { Ticks } from "./useTicks";

type Props<T> = {
  label: string;
  className: string;
  items: T[];
  keyOf: (item: T) => string;
  /** The key of the item that has the focus at first. */
  start?: string;
  /** Those of a list whose items can be ticked. */
  ticks?: Ticks<T>;
  /** The arrow keys stop on the element that is marked `data-stop`. */
  children: (item: T) => ReactNode;
};

const typicalHeight = 72;
/** Where each list last began, so that it is drawn once when the user comes back to it. */
const tops = new Map<string, number>();

/** Is not drawn again when the list only measures, scrolls or moves the focus. */
const Item = memo(<T,>({ item, draw }: ItemProps<T>) => draw(item)) as <T>(
  props: ItemProps<T>,
) => ReactNode;

type ItemProps<T> = { item: T; draw: (item: T) => ReactNode };

/** Draws only the items in view, since a fleet has thousands. It scrolls with the screen. */
export function List<T>({ label, className, items, keyOf, start, ticks, children }: Props<T>) {
  const list = useRef<HTMLOListElement>(null);
  // A guess until it is measured, so that the first drawing has few rows out of sight.
  const [top, setTop] = useState(tops.get(label) ?? innerHeight / 3);
  // The item that has or is about to get the focus stays drawn, wherever the screen has scrolled.
  const [held, setHeld] = useState(() => items.findIndex((it) => keyOf(it) === start));
  const [request, setRequest] = useState(held < 0 ? null : { index: held });

  // oxlint-disable-next-line react/incompatible-library -- the page is built without React's compiler
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => document.querySelector("main"),
    initialRect: { width: innerWidth, height: innerHeight },
    estimateSize: () => typicalHeight,
    getItemKey: useCallback((index: number) => keyOf(items[index]!), [items, keyOf]),
    scrollMargin: top,
    // Clear of the list's head, which sticks to the top.
    scrollPaddingStart: typicalHeight,
    scrollPaddingEnd: typicalHeight / 2,
    overscan: 1,
    useFlushSync: false,
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) => {
        const inView = defaultRangeExtractor(range);
        const isApart = held >= 0 && held < range.count && !inView.includes(held);
        return isApart ? [...inView, held].toSorted((one, other) => one - other) : inView;
      },
      [held],
    ),
  });

  // oxlint-disable-next-line react-hooks/exhaustive-deps -- whatever stands above the list can grow
  useLayoutEffect(() => {
    tops.set(label, list.current!.offsetTop);
    setTop(list.current!.offsetTop);
  });

  useLayoutEffect(() => {
    if (!request) return;
    const stop = `[data-index="${request.index}"] [data-stop]`;
    list.current?.querySelector<HTMLElement>(stop)?.focus({ preventScroll: true });
    // By the next frame the list knows where it starts and how tall its rows are.
    const frame = requestAnimationFrame(() => rows.scrollToIndex(request.index));
    return () => cancelAnimationFrame(frame);
  }, [request, rows]);

  function moveTo(wanted: number) {
    const index = Math.max(0, Math.min(wanted, items.length - 1));
    setHeld(index);
    setRequest({ index });
  }
  const step = (by: number) => () =>
    moveTo(list.current?.contains(document.activeElement) ? held + by : 0);
  useCommands([
    { title: "Next row", keys: ["ArrowDown", "j"], keysOnly: true, run: step(1) },
    { title: "Previous row", keys: ["ArrowUp", "k"], keysOnly: true, run: step(-1) },
    { title: "First row", keys: ["Home"], keysOnly: true, run: () => moveTo(0) },
    { title: "Last row", keys: ["End"], keysOnly: true, run: () => moveTo(items.length) },
  ]);

  return (
    <ol
      ref={list}
      className={`list ${className}`}
      aria-label={label}
      style={{ height: rows.getTotalSize() }}
    >
      {rows.getVirtualItems().map(({ key, index, start: offset }) => (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- it only notes where the focus is
        <li
          key={key}
          ref={rows.measureElement}
          data-index={index}
          data-ticked={ticks?.has(items[index]!)}
          aria-posinset={index + 1}
          aria-setsize={items.length}
          style={{ top: offset - top }}
          onFocus={() => {
            setHeld(index);
            ticks?.onFocus(items[index]!);
          }}
        >
          <Item item={items[index]!} draw={children} />
        </li>
      ))}
    </ol>
  );
}
