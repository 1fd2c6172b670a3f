import { useQuery } from "@tanstack/react-query";
import { Copy, Download, FileText, Ticket } from "lucide-react";
import { useState } from "react";
import { backend } from "../backend";
import type { Minutes, Sitting } from "../bindings";
import { saveMinutes, saveReport } from "../map/takeAway";
import { useCommands } from "../parts/commands";
import { Keys } from "../parts/Keys";
import { Loaded } from "../parts/States";
import { Title } from "../parts/Text";
import { useAction } from "../parts/Toast";
import { Badge, Toned } from "../parts/Tone";
import { ExportDialog } from "../plans/ExportDialog";

type Props = { sitting: Sitting; unrecorded: string[]; onOpen: (id: string) => void };

export function MinutesSlide(props: Props) {
  const minutes = useQuery({
    queryKey: ["minutes", props.sitting],
    queryFn: () => backend.minutes(props.sitting),
  });
  return <Loaded query={minutes}>{(data) => <Shown {...props} minutes={data} />}</Loaded>;
}

function Shown({ sitting, unrecorded, onOpen, minutes }: Props & { minutes: Minutes }) {
  const [showsTickets, setShowsTickets] = useState(false);
  const act = useAction();
  function copy() {
    // The webview allows the clipboard only straight from the press.
    const copied = navigator.clipboard.writeText(minutes.markdown);
    act(() => copied.then(() => "Copied the minutes as Markdown."));
  }
  const actions = [
    minutes.plans.length > 0 && {
      title: "Tickets",
      keys: ["t"],
      icon: Ticket,
      run: () => setShowsTickets(true),
    },
    { title: "Copy minutes", keys: ["c"], icon: Copy, run: copy },
    {
      title: "Save minutes",
      keys: ["s"],
      icon: Download,
      run: () => act(() => saveMinutes(sitting)),
    },
    {
      title: "Save report",
      keys: ["r"],
      icon: FileText,
      run: () => act(() => saveReport(sitting)),
    },
  ].filter((action) => action !== false);
  useCommands(actions);

  return (
    <section className="slide">
      <header className="slide-head">
        <p className="slide-marks muted">Minutes · {minutes.when}</p>
        <Title>{minutes.summary}</Title>
      </header>
      <ol className="card slide-list divided" aria-label="Minutes">
        {minutes.items.map((item) => (
          <li key={item.id}>
            <button type="button" className="minute" onClick={() => onOpen(item.id)}>
              <span className="minute-subject">
                <strong className="clipped">{item.name}</strong>
                <span className="clipped muted small">{item.server}</span>
              </span>
              <span className="minute-words">
                {item.decision && <span>{item.decision}</span>}
                {item.also_for && (
                  <span className="also-for muted small" title={item.also_for}>
                    Also for {item.also_for}
                  </span>
                )}
                {item.caution && <Toned tone="danger">{item.caution}</Toned>}
                {item.open_questions && <Toned tone="unknown">{item.open_questions}</Toned>}
                {unrecorded.includes(item.id) && (
                  <Toned tone="warning">What was typed is not recorded.</Toned>
                )}
              </span>
              <Badge badge={item.state} />
            </button>
          </li>
        ))}
      </ol>
      <footer className="slide-foot">
        <div className="actions">
          {actions.map(({ title, keys, icon: Icon, run }, index) => (
            <button
              key={title}
              type="button"
              className={index === 0 ? "button primary" : "button"}
              onClick={run}
            >
              <Icon />
              {title}
              <Keys keys={keys} />
            </button>
          ))}
        </div>
      </footer>
      {showsTickets && <ExportDialog only={minutes.plans} onClose={() => setShowsTickets(false)} />}
    </section>
  );
}
