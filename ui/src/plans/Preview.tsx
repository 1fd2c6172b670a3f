import { ExternalLink } from "lucide-react";
import { useState } from "react";
import type { ExportPreview, NewIssuePage } from "../bindings";
import { Some } from "../parts/Some";
import { Switch } from "../parts/Switch";
import { TicketPreview } from "./TicketPreview";

const looks = [
  ["drawn", "As it reads"],
  ["text", "As it is saved"],
] as const;

type Props = { preview: ExportPreview; disabled: boolean; onFile: (page: NewIssuePage) => void };

export function Preview(props: Props) {
  const { text, has_more_text, tickets, has_more_tickets, pages } = props.preview;
  const [look, setLook] = useState<"drawn" | "text">("drawn");
  if (pages.length > 0) return <Pages {...props} />;
  const isDrawn = look === "drawn" && tickets.length > 0;
  return (
    <>
      {tickets.length > 0 && (
        <Switch label="Preview" options={looks} value={look} onChange={setLook} />
      )}
      {isDrawn ? (
        tickets.map((it) => <TicketPreview key={it.key} ticket={it} />)
      ) : (
        <pre>{text}</pre>
      )}
      {(isDrawn ? has_more_tickets : has_more_text) && (
        <p className="muted">The preview ends here. Copy and Save take all of it.</p>
      )}
    </>
  );
}

function Pages({ preview: { pages }, disabled, onFile }: Props) {
  return (
    <div className="issue-pages divided">
      <Some items={pages} atFirst={10}>
        {(page) => (
          <div key={page.key} className="section-head">
            <p className="stacked">
              <strong>{page.title}</strong>
              <span className="muted small">{page.project}</span>
            </p>
            <button
              className="button"
              type="button"
              disabled={disabled}
              onClick={() => onFile(page)}
            >
              <ExternalLink />
              Open in the browser
            </button>
          </div>
        )}
      </Some>
    </div>
  );
}
