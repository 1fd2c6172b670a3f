import { useMemo } from "react";
import type { Overview, Row } from "../bindings";
import { Search } from "../parts/Search";
import { Select } from "../parts/Select";
import { alphabetical, type Listing } from "./listing";

const orders = [
  ["urgency", "Most urgent first"],
  ["date", "By removal date"],
  ["owner", "By owner"],
  ["server", "By server"],
  ["name", "By name"],
] as const;

function named(rows: Row[], nameOf: (row: Row) => string | null | undefined, chosen: string) {
  // The chosen name stays on offer when its last row goes, or the filter could not be seen.
  const names = new Set([...rows.map(nameOf), chosen].flatMap((it) => it || []));
  return [...names].toSorted(alphabetical).map((name) => [name, name] as const);
}

const mark = (narrows: unknown) => (narrows ? "narrows" : undefined);

type Props = { overview: Overview; listing: Listing; onListing: (listing: Listing) => void };

export function Filters({ overview: { rows, figures }, listing, onListing }: Props) {
  const { server, owner } = listing;
  const servers = useMemo(() => named(rows, (row) => row.server, server), [rows, server]);
  const owners = useMemo(() => named(rows, (row) => row.plan?.owner, owner), [rows, owner]);
  const verdicts = useMemo(
    () => [...new Map(rows.map((row) => [row.verdict, row.verdict_badge.label]))],
    [rows],
  );
  const counted = figures.flatMap(({ filter, label }) =>
    filter ? [[filter, label] as const] : [],
  );

  const bind = <K extends keyof Listing>(field: K) => ({
    value: listing[field],
    onChange: (value: Listing[K]) => onListing({ ...listing, [field]: value }),
  });

  return (
    <div className="toolbar">
      <Search label="Search decisions" hint="Tool, server or owner" {...bind("search")} />
      <Select
        aria-label="Show"
        className={mark(listing.show !== "due")}
        options={[["due", "Needs a decision"], ...counted, ["all", "Everything found"]]}
        {...bind("show")}
      />
      <Select
        aria-label="Verdict"
        className={mark(listing.verdict)}
        options={[["", "Any verdict"], ...verdicts]}
        {...bind("verdict")}
      />
      <Select
        aria-label="Server"
        className={mark(server)}
        options={[["", "Any server"], ...servers]}
        {...bind("server")}
      />
      <Select
        aria-label="Owner"
        className={mark(owner)}
        options={[["", "Any owner"], ...owners]}
        {...bind("owner")}
      />
      <Select aria-label="Order" className="apart" options={orders} {...bind("order")} />
    </div>
  );
}
