import "./export.css";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Copy, Download } from "lucide-react";
import { useState } from "react";
import { backend, Failure } from "../backend";
import type { ExportFormat, ExportRequest, FormatView, NewIssuePage } from "../bindings";
import { Dialog } from "../parts/Dialog";
import { Field } from "../parts/Field";
import { Loaded } from "../parts/States";
import { FailureNote, Note } from "../parts/Tone";
import { Preview } from "./Preview";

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
    queryFn: () => backend.previewExport(request),
    placeholderData: keepPreviousData,
    // What was just copied stays on show, although it no longer counts as new.
    staleTime: "static",
    gcTime: 0,
  });
  const isReady = exported.isSuccess && !exported.isPlaceholderData;
  // Its result is the sentence that says what was done.
  const deliver = useMutation({ mutationFn: (done: Promise<string | null>) => done });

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
            disabled={!isReady}
            onClick={() => deliver.mutate(copy(request))}
          >
            <Copy />
            Copy
          </button>
          <button
            className="button primary"
            type="button"
            disabled={!isReady}
            onClick={() => deliver.mutate(save(request))}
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
        <div className="preview" tabIndex={0} aria-busy={exported.isFetching}>
          <Loaded query={exported}>
            {(data) => (
              <Preview
                preview={data}
                disabled={!isReady}
                onFile={(page) => deliver.mutate(file(page))}
              />
            )}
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
              <label key={format} data-checked={format === value}>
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

/** The webview allows the clipboard only straight from a click, so the text follows as a promise. */
async function copy(request: ExportRequest): Promise<string> {
  const whole = backend.wholeExport(request);
  const text = whole.then(([it]) => new Blob([it], { type: "text/plain" }));
  const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
  const [[, receipt]] = await Promise.all([
    whole,
    written.catch((reason) => Promise.reject(new Failure(reason))),
  ]);
  await backend.markExported(receipt);
  return "Copied to the clipboard.";
}

async function save(request: ExportRequest): Promise<string | null> {
  const path = await backend.saveExport(request);
  return path && `Saved to ${path}`;
}

async function file({ url, project, receipt }: NewIssuePage): Promise<string> {
  await backend.openLink(url);
  await backend.markExported(receipt);
  return `Opened a new issue in ${project}`;
}
