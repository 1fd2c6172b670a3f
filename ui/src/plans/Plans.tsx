import "./plans.css";

import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState } from "react";
import { backend } from "../backend";
import type { Overview } from "../bindings";
import { useCommands } from "../parts/commands";
import { Loaded } from "../parts/States";
import { Tabs } from "../parts/Tabs";
import { Title } from "../parts/Text";
import { useRemembered } from "../parts/useRemembered";
import type { Go } from "../shell/screen";
import { Changes } from "./Changes";
import { ExportDialog } from "./ExportDialog";
import { History } from "./History";
import { PlanTable } from "./PlanTable";
import { Statements } from "./Statements";
import { Timeline } from "./Timeline";
import { Trend } from "./Trend";

const tabs = [
  { value: "table", label: "Table", key: "l" },
  { value: "timeline", label: "Timeline", key: "t" },
  { value: "changes", label: "What changed", key: "c" },
  { value: "statements", label: "Statements", key: "s" },
  { value: "history", label: "History", key: "h" },
] as const;

export const allPlans = { queryKey: ["plans"], queryFn: backend.plans };

type Props = { overview: Overview; from: string | undefined; go: Go };

export function Plans({ overview, from, go }: Props) {
  const plans = useQuery(allPlans);
  const [tab, setTab] = useRemembered("plans", ["table", ...tabs.map((it) => it.value)]);
  const [search, setSearch] = useState("");
  const [exporting, setExporting] = useState(false);
  const canExport = overview.sources.length > 0 || Boolean(plans.data?.length);
  useCommands([canExport && { title: "Export", keys: ["Mod+e"], run: () => setExporting(true) }]);

  const views = {
    table: (
      <Loaded query={plans}>
        {(data) => (
          <PlanTable plans={data} from={from} search={search} onSearch={setSearch} go={go} />
        )}
      </Loaded>
    ),
    timeline: (
      <>
        <Timeline
          go={go}
          onList={(words) => {
            setSearch(words);
            setTab("table");
          }}
        />
        <Trend />
      </>
    ),
    changes: <Changes go={go} />,
    statements: <Statements />,
    history: <History />,
  };

  return (
    <div className="page plans">
      <div className="page-head">
        <div>
          <Title>Plans</Title>
          <p className="muted">Who removes what, and by when. Only a scan verifies a removal.</p>
        </div>
        {canExport && (
          <button className="button primary" onClick={() => setExporting(true)}>
            <Download />
            Export…
          </button>
        )}
      </div>
      <Tabs label="Views of the plans" tabs={tabs} value={tab} onChange={setTab}>
        {views[tab]}
      </Tabs>
      {exporting && <ExportDialog only={[]} onClose={() => setExporting(false)} />}
    </div>
  );
}
