import { memo } from "react";
import type { Overview } from "../bindings";
import { Search } from "../parts/Search";
import { type Options, Select } from "../parts/Select";
import { choicesAmong, type Listing } from "./listing";

const orders = [
  ["urgency", "Most urgent first"],
  ["date", "By removal date"],
  ["owner", "By owner"],
  ["server", "By server"],
  ["name", "By name"],
] as const;

/** The chosen name stays on offer when its last row goes, or the filter could not be seen. */
function offered(names: Options<string>, chosen: string): Options<string> {
  return !chosen || names.some(([name]) => name === chosen) ? names : [[chosen, chosen], ...names];
}

const mark = (narrows: unknown) => (narrows ? "narrows" : undefined);

type Props = { overview: Overview; listing: Listing; onListing: (listing: Listing) => void };

export const Filters = memo(function Filters({ overview, listing, onListing }: Props) {
  const { rows, figures } = overview;
  const { server, owner } = listing;
  const { servers, owners, verdicts } = choicesAmong(rows);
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
        options={[["due", "Still open"], ...counted, ["all", "Everything found"]]}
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
        options={[["", "Any server"], ...offered(servers, server)]}
        {...bind("server")}
      />
      <Select
        aria-label="Owner"
        className={mark(owner)}
        options={[["", "Any owner"], ...offered(owners, owner)]}
        {...bind("owner")}
      />
      <Select aria-label="Order" className="apart" options={orders} {...bind("order")} />
    </div>
  );
});
