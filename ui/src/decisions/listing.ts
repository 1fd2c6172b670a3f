import type { Row, RowFilter, Verdict } from "../bindings";
import { searcher } from "../parts/matching";

/** How the list is narrowed and ordered. An empty text narrows nothing. */
export type Listing = {
  search: string;
  /** What needs deciding, everything that was found, or what one of the figures counts. */
  show: "due" | "all" | RowFilter;
  verdict: Verdict | "";
  server: string;
  owner: string;
  order: "urgency" | keyof typeof sortKeys;
};

export const unfiltered: Listing = {
  search: "",
  show: "due",
  verdict: "",
  server: "",
  owner: "",
  order: "urgency",
};

// Rows come most urgent first, and that order breaks every tie.
const sortKeys = {
  date: (row: Row) => row.plan?.remove_by,
  owner: (row: Row) => row.plan?.owner,
  server: (row: Row) => row.server,
  name: (row: Row) => row.name,
};

const alphabetical = new Intl.Collator("en", { numeric: true }).compare;

function findChoices(rows: Row[]) {
  const named = (nameOf: (row: Row) => string | null | undefined) =>
    [...new Set(rows.map(nameOf))]
      .flatMap((name) => name || [])
      .toSorted(alphabetical)
      .map((name) => [name, name] as const);
  return {
    servers: named((row) => row.server),
    owners: named((row) => row.plan?.owner),
    verdicts: [...new Map(rows.map((row) => [row.verdict, row.verdict_badge.label]))],
  };
}

// The rows outlast the screen, so coming back to it need not go through them again.
const choices = new WeakMap<Row[], ReturnType<typeof findChoices>>();

/** What the filters offer. */
export function choicesAmong(rows: Row[]) {
  if (!choices.has(rows)) choices.set(rows, findChoices(rows));
  return choices.get(rows)!;
}

export function textsOf(row: Row) {
  const badges = [row.verdict_badge, ...row.tags].map((badge) => badge.label);
  const { name, sentence, server, source_name, evidence, plan } = row;
  return [name, sentence, server, source_name, evidence.file, plan?.owner, ...badges];
}

export function lister(rows: Row[]) {
  const search = searcher(rows, textsOf);
  return (listing: Listing): Row[] => {
    const { show, verdict, server, owner } = listing;
    const kept = search(listing.search).filter(
      (row) =>
        (show === "all" || (show === "due" ? row.needs_decision : row.filters.includes(show))) &&
        (!verdict || row.verdict === verdict) &&
        (!server || row.server === server) &&
        (!owner || row.plan?.owner === owner),
    );
    if (listing.order === "urgency") return kept;
    const keyOf = sortKeys[listing.order];
    return kept.toSorted((one, other) => {
      const [first, second] = [keyOf(one), keyOf(other)];
      return first && second ? alphabetical(first, second) : Number(!first) - Number(!second);
    });
  };
}
