import { Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import type { Badge as BadgeView, Row } from "../bindings";
import { textsOf } from "../decisions/listing";
import { type Command, commandsOnOffer } from "../parts/commands";
import { Keys } from "../parts/Keys";
import { searcher } from "../parts/matching";
import { Modal } from "../parts/Modal";
import { Badge } from "../parts/Tone";
import type { Go } from "./screen";

type Entry = Command & { detail?: string; badge?: BadgeView };

const mostDecisions = 20;

type Props = { rows: Row[]; go: Go; onClose: () => void };

/** Finds any command of the screen behind it, and any decision. */
export function Palette({ rows, go, onClose }: Props) {
  const id = useId();
  const [search, setSearch] = useState("");
  const [index, setIndex] = useState(0);
  const [findCommands] = useState(() => {
    const commands = commandsOnOffer().filter((it) => !it.keysOnly);
    return searcher(commands, (it) => [it.title]);
  });
  const findRows = useMemo(() => searcher(rows, textsOf), [rows]);

  const decisions = search.trim() ? findRows(search).slice(0, mostDecisions) : [];
  const entries: Entry[] = [
    ...findCommands(search),
    ...decisions.map((row) => ({
      title: row.name,
      detail: row.server,
      badge: row.verdict_badge,
      run: () => go({ name: "decision", id: row.id }),
    })),
  ];

  useEffect(() => {
    document.getElementById(id + index)?.scrollIntoView({ block: "nearest" });
  }, [id, index]);

  function choose(entry: Entry | undefined) {
    if (!entry) return;
    // The command may move the focus, which an open dialog would hold on to.
    flushSync(onClose);
    entry.run();
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) setIndex((index + step + entries.length) % entries.length || 0);
    else choose(entries[index]);
  }

  /* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events -- a combobox: the field takes the keys */
  return (
    <Modal className="palette" aria-label="Commands" onClose={onClose}>
      <div className="palette-field">
        <Search />
        <input
          role="combobox"
          aria-label="Command or decision"
          aria-expanded={entries.length > 0}
          aria-controls={id}
          aria-activedescendant={entries.length > 0 ? id + index : undefined}
          placeholder="Type a command, a tool or a server"
          spellCheck={false}
          data-first-focus
          value={search}
          onChange={(event) => {
            setSearch(event.target.value);
            setIndex(0);
          }}
          onKeyDown={onKeyDown}
        />
        <button className="button quiet" title="Close" onClick={onClose}>
          <Keys keys={["Escape"]} />
        </button>
      </div>
      <div id={id} role="listbox" aria-label="Matches" hidden={entries.length === 0}>
        {entries.map((entry, at) => (
          <div
            key={at}
            id={id + at}
            role="option"
            tabIndex={-1}
            aria-selected={at === index}
            onMouseMove={() => setIndex(at)}
            onClick={() => choose(entry)}
          >
            <span className="clipped">
              {entry.title} <span className="muted">{entry.detail}</span>
            </span>
            {entry.badge ? <Badge badge={entry.badge} /> : <Keys keys={entry.keys} />}
          </div>
        ))}
      </div>
      {entries.length === 0 && <output className="muted">Nothing holds “{search}”.</output>}
    </Modal>
  );
}
