import "./export.css";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Copy, Download, ExternalLink } from "lucide-react";
import { useState } from "react";
import { backend, Failure } from "../backend";
import type { Exported, ExportFormat, FormatView, NewIssuePage, Receipt } from "../bindings";
import { Dialog } from "../parts/Dialog";
import { Field } from "../parts/Field";
import { Loaded } from "../parts/States";
import { Switch } from "../parts/Switch";
import { FailureNote, Note } from "../parts/Tone";
import { TicketPreview } from "./TicketPreview";

const groups = [
  ["tickets", "Tickets"],
  ["diagrams", "Diagrams"],
  ["documents", "Documents"],
] as const;

type Props = {
  /** Ids or plans' keys. Empty for everything. */
  only: string[];
  onClose: () => void;
};

export function ExportDialog({ only, onClose }: Props) {
  const { data: formats } = useQuery({ queryKey: ["formats"], queryFn: backend.formats });
  return formats && <Export formats={formats} only={only} onClose={onClose} />;
}

function Export({ formats, only, onClose }: Props & { formats: FormatView[] }) {
  const [format, setFormat] = useState<ExportFormat>("markdown");
  const [options, setOptions] = useState({ changed: false, parent: "", repository: "" });
  const chosen = formats.find((it) => it.format === format);
  const isTickets = chosen?.group === "tickets";
  const isPages = format === "github-url" || format === "gitlab-url";

  const request = {
    format,
    only,
    servers: [],
    changed: isTickets && options.changed,
    parent: (isTickets && options.parent) || null,
    repository: (isPages && options.repository) || null,
  };
  const exported = useQuery({
    queryKey: ["export", request],
    queryFn: () => backend.prepareExport(request),
    placeholderData: keepPreviousData,
    // What was just copied stays on show, although it no longer counts as new.
    staleTime: "static",
    gcTime: 0,
  });
  const ready = exported.isPlaceholderData ? undefined : exported.data;

  // Its result is the sentence that says what was done.
  const deliver = useMutation({
    mutationFn: async ([done, receipt]: [Promise<string | null>, Receipt]) => {
      const sentence = await done;
      if (sentence) await backend.markExported(receipt);
      return sentence;
    },
  });

  function save({ file_name, text, receipt }: Exported) {
    const saved = backend.saveText(file_name, text).then((path) => path && `Saved to ${path}`);
    deliver.mutate([saved, receipt]);
  }

  function file({ url, project, receipt }: NewIssuePage) {
    deliver.mutate([backend.openLink(url).then(() => `Opened a new issue in ${project}`), receipt]);
  }

  function set(change: Partial<typeof options>) {
    setOptions({ ...options, ...change });
    deliver.reset();
  }

  return (
    <Dialog
      className="export-dialog"
      title={exported.data ? `Export ${exported.data.summary}` : "Export"}
      onSubmit={() => {}}
      onClose={onClose}
      footer={
        <>
          <div className="aside">
            <output>{deliver.data}</output>
            <FailureNote failure={deliver.error} />
          </div>
          <button
            className="button"
            type="button"
            disabled={!ready}
            onClick={() => ready && deliver.mutate([copy(ready.text), ready.receipt])}
          >
            <Copy />
            Copy
          </button>
          <button
            className="button primary"
            type="button"
            disabled={!ready}
            onClick={() => ready && save(ready)}
          >
            <Download />
            Save as…
          </button>
        </>
      }
    >
      <Formats
        formats={formats.filter((it) => only.length === 0 || it.takes_ids)}
        value={format}
        onChange={(next) => {
          setFormat(next);
          deliver.reset();
        }}
      />
      <div className="export-body">
        <p className="muted">{chosen?.hint}</p>
        {isTickets && (
          <div className="export-options small">
            <Field
              label="Parent"
              optional
              placeholder="An issue's key, or a new title"
              value={options.parent}
              onChange={(parent) => set({ parent })}
            />
            {isPages && (
              <Field
                label="Project"
                optional
                placeholder="owner/name"
                value={options.repository}
                onChange={(repository) => set({ repository })}
              />
            )}
            <label className="check">
              <input
                type="checkbox"
                checked={options.changed}
                onChange={(event) => set({ changed: event.target.checked })}
              />
              Only what is new since the last export
            </label>
          </div>
        )}
        {exported.data?.notices.map((message) => (
          <Note key={message} notice={{ tone: "warning", message }} />
        ))}
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */}
        <div className="preview" tabIndex={0}>
          <Loaded query={exported}>
            {(data) => <Preview exported={data} disabled={!ready} onFile={file} />}
          </Loaded>
        </div>
      </div>
    </Dialog>
  );
}

type FormatsProps = {
  formats: FormatView[];
  value: ExportFormat;
  onChange: (format: ExportFormat) => void;
};

function Formats({ formats, value, onChange }: FormatsProps) {
  return (
    <div className="formats">
      {groups.map(([group, heading]) => (
        <fieldset key={group} hidden={!formats.some((it) => it.group === group)}>
          <legend className="column-heads">{heading}</legend>
          {formats
            .filter((it) => it.group === group)
            .map(({ format, label }) => (
              <label key={format}>
                <input
                  type="radio"
                  name="format"
                  data-first-focus={format === value || undefined}
                  checked={format === value}
                  onChange={() => onChange(format)}
                />
                {label}
              </label>
            ))}
        </fieldset>
      ))}
    </div>
  );
}

// Laying out megabytes of text would hold the window up.
const mostCharacters = 12_000;
const mostTickets = 2;

const looks = [
  ["drawn", "As it reads"],
  ["text", "As it is saved"],
] as const;

type PreviewProps = { exported: Exported; disabled: boolean; onFile: (page: NewIssuePage) => void };

function Preview({ exported: { text, preview, pages }, disabled, onFile }: PreviewProps) {
  const [look, setLook] = useState<"drawn" | "text">("drawn");
  if (pages.length > 0) {
    return (
      <ul className="issue-pages divided">
        {pages.map((page) => (
          <li key={page.key} className="section-head">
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
          </li>
        ))}
      </ul>
    );
  }
  const isDrawn = look === "drawn" && preview.length > 0;
  const isCut = isDrawn ? preview.length > mostTickets : text.length > mostCharacters;
  return (
    <>
      {preview.length > 0 && (
        <Switch label="Preview" options={looks} value={look} onChange={setLook} />
      )}
      {isDrawn ? (
        preview.slice(0, mostTickets).map((it) => <TicketPreview key={it.key} ticket={it} />)
      ) : (
        <pre>{text.slice(0, mostCharacters)}</pre>
      )}
      {isCut && <p className="muted">The preview ends here. Copy and Save take all of it.</p>}
    </>
  );
}

/** Called straight from the click, because the webview allows the clipboard only then. */
async function copy(text: string): Promise<string> {
  try {
    await navigator.clipboard.writeText(text);
    return "Copied to the clipboard.";
  } catch (reason) {
    throw new Failure(reason);
  }
}
