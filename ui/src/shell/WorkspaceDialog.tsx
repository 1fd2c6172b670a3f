import { useMutation, useQuery } from "@tanstack/react-query";
import { Database, FilePlus2, FlaskConical, FolderOpen, Save } from "lucide-react";
import { backend } from "../backend";
import { Dialog } from "../parts/Dialog";
import { Select } from "../parts/Select";
import { fileName } from "../parts/Text";
import { FailureNote } from "../parts/Tone";

type Props = {
  /** Absent while the workspace cannot be read. */
  path: string | undefined;
  busy: boolean;
  onSwitched: () => void;
  onOpenExample: () => void;
  onClose: () => void;
};

export function WorkspaceDialog({ path, busy, onSwitched, onOpenExample, onClose }: Props) {
  const others = useQuery({ queryKey: ["workspaces"], queryFn: backend.otherWorkspaces });
  // Answers with a sentence, or with whether another workspace is open now.
  const task = useMutation({
    mutationFn: (run: () => Promise<boolean | string | null>) => run(),
    onSuccess: (answer) => answer === true && onSwitched(),
  });
  const button = { type: "button", disabled: busy || task.isPending } as const;

  return (
    <Dialog
      className="workspace-dialog"
      title="Workspace"
      subtitle={path}
      onSubmit={onClose}
      onClose={onClose}
      footer={
        <>
          <EditorChoice />
          <button className="button" data-first-focus>
            Done
          </button>
        </>
      }
    >
      <p className="muted">
        {busy
          ? "A scan is running. Let it finish or stop it first."
          : "One file holds the sources, the plans and their history."}
      </p>
      <div className="actions">
        <button {...button} className="button" onClick={() => task.mutate(backend.openWorkspace)}>
          <FolderOpen />
          Open…
        </button>
        <button {...button} className="button" onClick={() => task.mutate(backend.createWorkspace)}>
          <FilePlus2 />
          New…
        </button>
        {path && (
          <button {...button} className="button" onClick={() => task.mutate(backend.backUp)}>
            <Save />
            Back up…
          </button>
        )}
      </div>
      {typeof task.data === "string" && <output>{task.data}</output>}
      <FailureNote failure={task.error} />
      <ul className="workspaces card divided" aria-label="Other workspaces">
        {others.data?.map((other) => (
          <li key={other}>
            <button {...button} onClick={() => task.mutate(() => backend.openWorkspace(other))}>
              <Database />
              <strong>{fileName(other)}</strong>
              <span className="clipped muted small">{other}</span>
            </button>
          </li>
        ))}
        <li>
          <button {...button} onClick={onOpenExample}>
            <FlaskConical />
            <strong>Open the example</strong>
            <span className="clipped muted small">A small fleet in a workspace of its own</span>
          </button>
        </li>
      </ul>
    </Dialog>
  );
}

function EditorChoice() {
  const { data: editors = [] } = useQuery({ queryKey: ["editors"], queryFn: backend.editors });
  const prefer = useMutation({ mutationFn: backend.preferEditor });
  if (!editors[0]) return null;
  return (
    <div className="actions aside">
      <label htmlFor="editor">Open files in</label>
      <Select
        id="editor"
        options={editors.map(({ name }) => [name, name])}
        value={editors[0].name}
        onChange={prefer.mutate}
      />
      <FailureNote failure={prefer.error} />
    </div>
  );
}
