import "./shell.css";

import { useQuery } from "@tanstack/react-query";
import { FolderDown } from "lucide-react";
import { useMemo, useState } from "react";
import { backend } from "../backend";
import type { Outcome, Overview } from "../bindings";
import { Decision, type DecisionTab } from "../decision/Decision";
import { Decisions } from "../decisions/Decisions";
import { lister, unfiltered } from "../decisions/listing";
import { MapScreen } from "../map/MapScreen";
import { Meeting } from "../meeting/Meeting";
import { useCommands } from "../parts/commands";
import { Empty, Loaded } from "../parts/States";
import { dismissToast, Toast } from "../parts/Toast";
import { Plan } from "../plans/Plan";
import { Plans } from "../plans/Plans";
import { queries } from "../queries";
import { AddDialog } from "../sources/AddDialog";
import { InventoryDialog } from "../sources/InventoryDialog";
import { Sources } from "../sources/Sources";
import { KeyHelp } from "./KeyHelp";
import { Palette } from "./Palette";
import { ScanStatus } from "./ScanStatus";
import type { Screen } from "./screen";
import { type Overlay, TopBar } from "./TopBar";
import { useArrivals } from "./useArrivals";
import { refresh, useScan } from "./useScan";
import { useTheme } from "./useTheme";
import { Welcome } from "./Welcome";
import { WorkspaceDialog } from "./WorkspaceDialog";

export function App() {
  const [screen, setScreen] = useState<Screen>({ name: "decisions" });
  const [overlay, setOverlay] = useState<Overlay | null>(null);
  const [meeting, setMeeting] = useState<string[] | null>(null);
  // These two last from one decision to the next.
  const [listing, setListing] = useState(unfiltered);
  const [tab, setTab] = useState<DecisionTab>("path");

  const overview = useQuery({ queryKey: ["overview"], queryFn: backend.overview });
  const list = useMemo(() => lister(overview.data?.rows ?? []), [overview.data?.rows]);
  const rows = useMemo(() => list(listing), [list, listing]);
  const scan = useScan();
  const switchTheme = useTheme();

  /** A finished scan's message belongs to the screen that it appeared on. */
  function dismissOutcome() {
    if (!scan.isPending) scan.reset();
  }

  function go(next: Screen) {
    dismissOutcome();
    if (screen.name !== "decision") setTab("path");
    setScreen(next);
  }

  function show(next: Overlay) {
    dismissOutcome();
    setOverlay(next);
  }

  const close = () => setOverlay(null);

  /** Forgets what was shown, so that nothing of one workspace appears, or is undone, in another. */
  function startAfresh() {
    close();
    dismissToast();
    setScreen({ name: "decisions" });
    setListing(unfiltered);
    void queries.resetQueries();
  }

  function openExample() {
    close();
    scan.mutate({
      title: "Reading the example",
      run: () => backend.openExample().then(startAfresh),
    });
  }

  function leaveExample() {
    dismissOutcome();
    void backend.leaveExample().then(startAfresh);
  }

  function add(title: string, read: () => Promise<Outcome>) {
    scan.mutate({
      title,
      run: async () => {
        const outcome = await read();
        if (overview.data?.is_example) startAfresh();
        return outcome;
      },
      onDone: () => setOverlay((it) => (it === "add" ? null : it)),
    });
  }

  const isDragging = useArrivals(scan.isPending, () =>
    add("Reading your sources", backend.addWaitingPaths),
  );

  useCommands(
    meeting
      ? []
      : [
          !scan.isPending && {
            title: "Refresh every source",
            keys: ["Mod+r"],
            run: () => refresh(scan),
          },
          overview.data?.is_example
            ? { title: "Leave the example", run: leaveExample }
            : !scan.isPending && { title: "Open the example", run: openExample },
          { title: "Quit", keys: ["Mod+q"], run: () => void backend.quit() },
        ],
  );

  if (meeting && overview.data) {
    return (
      <>
        <Meeting
          ids={meeting}
          workspace={overview.data.workspace}
          onClose={() => setMeeting(null)}
        />
        <Toast />
      </>
    );
  }

  function content(data: Overview) {
    switch (screen.name) {
      case "decisions":
        return data.sources.length === 0 ? (
          <Welcome busy={scan.isPending} onAdd={() => show("add")} onOpenExample={openExample} />
        ) : (
          <Decisions
            overview={data}
            rows={rows}
            from={screen.from}
            listing={listing}
            onListing={setListing}
            onMeeting={setMeeting}
            go={go}
          />
        );
      case "decision":
        return <Decision id={screen.id} rows={rows} tab={tab} onTab={setTab} go={go} />;
      case "map":
        return <MapScreen go={go} />;
      case "plans":
        return <Plans overview={data} from={screen.from} go={go} />;
      case "plan":
        return <Plan id={screen.id} go={go} />;
      case "sources":
        return <Sources overview={data} scan={scan} show={show} />;
    }
  }

  const overlays = {
    add: (
      <AddDialog
        inExample={overview.data?.is_example ?? false}
        scan={scan}
        onAdd={add}
        onDescribe={() => show("inventory")}
        onClose={() => {
          if (scan.isError) scan.reset();
          close();
        }}
      />
    ),
    inventory: (
      <InventoryDialog onAdded={overview.data?.is_example ? startAfresh : close} onClose={close} />
    ),
    workspace: (
      <WorkspaceDialog
        path={overview.data?.workspace}
        busy={scan.isPending}
        onSwitched={startAfresh}
        onOpenExample={openExample}
        onClose={close}
      />
    ),
    palette: <Palette rows={overview.data?.rows ?? []} go={go} onClose={close} />,
    keys: <KeyHelp onClose={close} />,
  };

  return (
    <>
      <TopBar
        overview={overview.data}
        screen={screen}
        go={go}
        show={show}
        onSwitchTheme={switchTheme}
        onLeaveExample={leaveExample}
      />
      {overlay !== "add" && <ScanStatus scan={scan} />}
      {/* The key puts each screen's scroll position back to the top. */}
      <main key={"id" in screen ? screen.id : screen.name}>
        <Loaded query={overview}>{content}</Loaded>
      </main>
      {overlay && overlays[overlay]}
      <Toast />
      {isDragging && (
        <div className="drop-zone">
          <Empty
            icon={FolderDown}
            title="Drop to add"
            text="Repositories, logs, hosts' settings, saved scans or inventories."
          />
        </div>
      )}
    </>
  );
}
