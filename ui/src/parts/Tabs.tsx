import { type KeyboardEvent, type ReactNode, useId } from "react";
import { useCommands } from "./commands";

type Props<T> = {
  label: string;
  /** A count that is null is on its way, and has its room kept. */
  tabs: readonly { value: T; label: string; key?: string; count?: number | null }[];
  value: T;
  onChange: (value: T) => void;
  /** Stands at the far end of the row of tabs. */
  aside?: ReactNode;
  children: ReactNode;
};

export function Tabs<T extends string>({
  label,
  tabs,
  value,
  onChange,
  aside,
  children,
}: Props<T>) {
  const id = useId();
  useCommands(
    tabs.map((tab) => ({
      title: `Show ${tab.label.toLowerCase()}`,
      keys: tab.key ? [tab.key] : [],
      run: () => onChange(tab.value),
    })),
  );

  function turn(event: KeyboardEvent, from: number) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const next = step && tabs.at((from + step) % tabs.length);
    if (!next) return;
    event.preventDefault();
    onChange(next.value);
    document.getElementById(id + next.value)?.focus();
  }

  return (
    <>
      <div className="tabs">
        <div role="tablist" aria-label={label}>
          {tabs.map((tab, index) => (
            <button
              key={tab.value}
              id={id + tab.value}
              role="tab"
              aria-selected={tab.value === value}
              aria-controls={id}
              tabIndex={tab.value === value ? 0 : -1}
              onClick={() => onChange(tab.value)}
              onKeyDown={(event) => turn(event, index)}
            >
              {tab.label}
              {tab.count !== undefined && <span className="count">{tab.count}</span>}
            </button>
          ))}
        </div>
        {aside}
      </div>
      <div id={id} className="tab-panel" role="tabpanel" aria-labelledby={id + value}>
        {children}
      </div>
    </>
  );
}
