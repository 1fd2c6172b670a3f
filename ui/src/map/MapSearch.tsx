import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { type KeyboardEvent, useId, useRef, useState } from "react";
import { backend } from "../backend";
import type { MapHit, MapScope } from "../bindings";
import { useCommands } from "../parts/commands";
import { queries } from "../queries";

const label = "Search the map";

export function MapSearch({ onScope }: { onScope: (scope: MapScope) => void }) {
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const search = { queryKey: ["map-search", text], queryFn: () => backend.searchMap(text) };
  const isOpen = text.trim() !== "";
  const answer = useQuery({ ...search, enabled: isOpen, placeholderData: keepPreviousData });
  const hits = (isOpen && answer.data) || [];
  useCommands([{ title: label, keys: ["/"], run: () => field.current?.select() }]);

  function type(next: string) {
    setText(next);
    setActive(0);
  }

  function choose(hit: MapHit | undefined) {
    if (!hit) return;
    type("");
    onScope(hit.scope);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: hits.length - 1 }[event.key];
    if (!isOpen || event.nativeEvent.isComposing) return;
    // Enter may come before the answer to the last letter has.
    if (event.key === "Enter")
      void queries.ensureQueryData(search).then((it) => choose(it[active]));
    else if (event.key === "Escape") type("");
    else if (step !== undefined && hits.length > 0) setActive((active + step) % hits.length);
    else return;
    event.preventDefault();
  }

  /* oxlint-disable jsx-a11y/prefer-tag-over-role -- a native list cannot show a name beside its place */
  return (
    <div className="search map-search">
      <Search />
      <input
        ref={field}
        type="search"
        role="combobox"
        className="input"
        aria-label={label}
        aria-expanded={hits.length > 0}
        aria-controls={id}
        aria-activedescendant={hits[active] && `${id}${active}`}
        placeholder="Server, tool or executor"
        spellCheck={false}
        value={text}
        onChange={(event) => type(event.target.value)}
        onKeyDown={onKeyDown}
        onBlur={() => type("")}
      />
      {!text && <kbd aria-hidden>/</kbd>}
      <div
        id={id}
        className="card map-hits"
        role="listbox"
        aria-label="Matches"
        hidden={hits.length === 0}
      >
        {hits.map((hit, index) => (
          <div
            key={index}
            id={`${id}${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={() => choose(hit)}
          >
            <strong className="clipped">{hit.name}</strong>
            <span className="clipped muted">{hit.detail}</span>
          </div>
        ))}
      </div>
      {isOpen && answer.data?.length === 0 && (
        <output className="card map-hits no-hits muted">
          No server, tool or executor has that name.
        </output>
      )}
    </div>
  );
}
