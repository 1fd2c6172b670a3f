import "./decisions.css";

import { FileSearch, Presentation, SearchX } from "lucide-react";
import type { Figure, Overview, Row } from "../bindings";
import { useCommands } from "../parts/commands";
import { Empty } from "../parts/States";
import { Tabs } from "../parts/Tabs";
import { Title } from "../parts/Text";
import { Note, Toned, ToneIcon } from "../parts/Tone";
import { useRemembered } from "../parts/useRemembered";
import { type Ticks, useTicks } from "../parts/useTicks";
import type { Go } from "../shell/screen";
import { Filters } from "./Filters";
import { type Listing, unfiltered } from "./listing";
import { OrderOfWork } from "./OrderOfWork";
import { idOf, RowList } from "./RowList";

type Props = {
  overview: Overview;
  /** Those that the listing keeps. */
  rows: Row[];
  from: string | undefined;
  listing: Listing;
  onListing: (listing: Listing) => void;
  onMeeting: (ids: string[]) => void;
  go: Go;
};

const tabs = [
  { value: "list", label: "List", key: "l" },
  { value: "work", label: "Order of work", key: "o" },
] as const;

export function Decisions(props: Props) {
  const { overview, rows, listing, onListing, onMeeting, go } = props;
  const [tab, setTab] = useRemembered("decisions", ["list", "work"]);
  const ticks = useTicks(rows, idOf, props.from);
  const meet = () => onMeeting((ticks.ticked[0] ? ticks.ticked : rows).map(idOf));
  useCommands([rows.length > 0 && { title: "Start a meeting", keys: ["m"], run: meet }]);

  function list(show: Listing["show"]) {
    onListing({ ...unfiltered, order: listing.order, show });
    setTab("list");
  }

  return (
    <div className="page">
      <div className="page-head">
        <div>
          <Title>{overview.headline}</Title>
          <p className="muted">
            <Toned tone={overview.coverage.tone}>
              {overview.coverage.label}{" "}
              <button className="link" onClick={() => go({ name: "sources" })}>
                See what was read
              </button>
            </Toned>
          </p>
        </div>
        {rows.length > 0 && (
          <button className="button" onClick={meet}>
            <Presentation />
            Meeting
          </button>
        )}
      </div>

      {overview.loose_plans.length > 0 && (
        <div className="loose-plans">
          <Note
            notice={{
              tone: "unknown",
              message: "The latest scan does not show all of the code that your plans cover.",
            }}
          />
          <button className="button" onClick={() => go({ name: "plans" })}>
            Check the plans
          </button>
        </div>
      )}

      {overview.rows.length === 0 ? (
        <NothingFound />
      ) : (
        <>
          <Figures figures={overview.figures} shown={listing.show} onShow={list} />
          <Tabs
            label="Views of the decisions"
            tabs={tabs}
            value={tab}
            onChange={setTab}
            aside={
              overview.set_aside &&
              listing.show === "due" && (
                <p className="set-aside muted small">
                  <span className="clipped" title={overview.set_aside}>
                    {overview.set_aside}
                  </span>
                  <button className="link" onClick={() => list("all")}>
                    List everything
                  </button>
                </p>
              )
            }
          >
            {tab === "list" ? <Listed {...props} ticks={ticks} /> : <OrderOfWork go={go} />}
          </Tabs>
        </>
      )}
    </div>
  );
}

function Listed({ overview, rows, ticks, from, listing, onListing, go }: Props & Ticked) {
  const isNarrowed = listing.search || listing.verdict || listing.server || listing.owner;
  return (
    <>
      <Filters overview={overview} listing={listing} onListing={onListing} />
      {rows.length > 0 ? (
        <RowList
          rows={rows}
          ticks={ticks}
          from={from}
          onOpen={(id) => go({ name: "decision", id })}
        />
      ) : isNarrowed || listing.show !== "due" ? (
        <div className="card">
          <Empty icon={SearchX} title="No decision matches" text="The filters above leave none.">
            <button className="button" onClick={() => onListing(unfiltered)}>
              Clear the filters
            </button>
          </Empty>
        </div>
      ) : (
        <NothingFound />
      )}
    </>
  );
}

type Ticked = { ticks: Ticks<Row> };

function NothingFound() {
  return (
    <div className="card">
      <Empty
        icon={FileSearch}
        title="Nothing to decide in what was read"
        text="This says nothing of code that was skipped or not added. Add your other servers, or a log of their traffic."
      />
    </div>
  );
}

type FiguresProps = {
  figures: Figure[];
  shown: Listing["show"];
  onShow: (show: Listing["show"]) => void;
};

function Figures({ figures, shown, onShow }: FiguresProps) {
  return (
    <div className="figures card">
      {figures.map(({ label, value, tone, filter }) => {
        const words = (
          <>
            <span className="muted small">{label}</span>
            <strong data-tone={tone}>
              {value}
              {tone !== "neutral" && <ToneIcon tone={tone} />}
            </strong>
          </>
        );
        return filter ? (
          <button
            key={label}
            aria-pressed={filter === shown}
            onClick={() => onShow(filter === shown ? "due" : filter)}
          >
            {words}
          </button>
        ) : (
          <p key={label}>{words}</p>
        );
      })}
    </div>
  );
}
