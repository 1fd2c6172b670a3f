// A repository's offramp.yaml, which carries its plans to colleagues and to the CI gate.

import "../plans/export.css";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { backend } from "../backend";
import type { PlanFileState, FileSide, SourceView } from "../bindings";
import { Dialog } from "../parts/Dialog";
import { FormDialog } from "../parts/FormDialog";
import { Loaded } from "../parts/States";
import { announce } from "../parts/Toast";
import { Badge, FailureNote } from "../parts/Tone";
import { useForm } from "../parts/useForm";

type Props = { source: SourceView; file: PlanFileState };

export function PlanFile({ source, file }: Props) {
  const [dialog, setDialog] = useState<"write" | "choose" | null>(null);
  const close = () => setDialog(null);
  const isInConflict = file.conflicts.length > 0;
  return (
    <div className="plan-file small">
      {file.state !== "none" && <Badge badge={file.badge} />}
      <span className="muted">{file.sentence}</span>
      {(isInConflict || file.can_write) && (
        <button className="link" onClick={() => setDialog(isInConflict ? "choose" : "write")}>
          {isInConflict ? "Choose…" : "Write the file…"}
        </button>
      )}
      {dialog === "write" && <Write source={source} onClose={close} />}
      {dialog === "choose" && isInConflict && (
        <Choose source={source} file={file} onClose={close} />
      )}
    </div>
  );
}

function Write({ source, onClose }: { source: SourceView; onClose: () => void }) {
  const preview = useQuery({
    queryKey: ["plan-file", source.key],
    queryFn: () => backend.previewPlanFile(source.key),
  });
  const form = useForm({
    initial: {},
    fieldOf: {},
    send: () => backend.writePlanFile(source.key),
    onSent: (sentence) => {
      announce(sentence);
      onClose();
    },
  });
  return (
    <FormDialog
      className="plan-file-dialog"
      title={`Write offramp.yaml in ${source.name}`}
      subtitle={preview.data?.path ?? source.path}
      verb="Write the file"
      form={form}
      onClose={onClose}
    >
      <p className="muted">Commit it, and colleagues and the CI gate get these plans too.</p>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */}
      <div className="preview" tabIndex={0}>
        <Loaded query={preview}>{({ text }) => <pre>{text}</pre>}</Loaded>
      </div>
    </FormDialog>
  );
}

function Choose({ source, file, onClose }: Props & { onClose: () => void }) {
  const choice = useMutation({
    mutationFn: ({ side, key }: { side: FileSide; key: string | null }) =>
      backend.choose(source.key, side, key),
    onSuccess: (sentence, { key }) => {
      announce(sentence);
      if (key === null || file.conflicts.length <= 1) onClose();
    },
  });
  const button = (label: string, side: FileSide, key: string | null) => (
    <button
      className="button"
      type="button"
      disabled={choice.isPending}
      onClick={() => choice.mutate({ side, key })}
    >
      {label}
    </button>
  );

  return (
    <Dialog
      className="plan-file-dialog"
      title="The file and the workspace have both changed"
      subtitle="Neither is overwritten until you choose."
      onSubmit={onClose}
      onClose={onClose}
      footer={
        <>
          <div className="aside">
            <FailureNote failure={choice.error} />
          </div>
          {file.conflicts[1] && button("Take all from the file", "file", null)}
          {file.conflicts[1] && button("Keep all from the workspace", "workspace", null)}
          <button className="button" data-first-focus>
            Later
          </button>
        </>
      }
    >
      {file.conflicts.map(({ key, title, in_file, in_workspace }) => (
        <section key={key} className="conflict">
          <h3>{title}</h3>
          <div className="side-by-side">
            <div className="card padded">
              <span className="column-heads">In offramp.yaml</span>
              <p>{in_file}</p>
              {button("Take the file's", "file", key)}
            </div>
            <div className="card padded">
              <span className="column-heads">In this workspace</span>
              <p>{in_workspace}</p>
              {button("Keep the workspace's", "workspace", key)}
            </div>
          </div>
        </section>
      ))}
    </Dialog>
  );
}
