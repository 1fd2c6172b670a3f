import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { backend } from "../backend";
import type { ServerMention } from "../bindings";
import { Select } from "../parts/Select";
import { FailureNote, Toned } from "../parts/Tone";

type Props = { mentions: ServerMention[]; linkable: string[] };

/** The servers that a log or a host's settings name, each with the code that it was taken for. */
export function Mentions({ mentions, linkable }: Props) {
  const change = useMutation({ mutationFn: (run: () => Promise<string>) => run() });
  if (mentions.length === 0) return null;
  return (
    <>
      <h3 className="column-heads mentions-head">Servers named in its logs or settings</h3>
      <ul className="mentions divided small">
        {mentions.map(({ name, badge, detail, has_code, is_linked }) => (
          <li key={name}>
            <div>
              <p className="mention-name">
                <strong>{name}</strong> <Toned tone={badge.tone}>{badge.label}</Toned>
              </p>
              {detail && <p className="muted">{detail}</p>}
            </div>
            {is_linked && (
              <button
                className="link"
                aria-label={`Unlink ${name}`}
                onClick={() => change.mutate(() => backend.unlink(name))}
              >
                Unlink
              </button>
            )}
            {!is_linked && !has_code && linkable.length > 0 && (
              <LinkForm
                name={name}
                linkable={linkable}
                onLink={(server) => change.mutate(() => backend.link(name, server))}
              />
            )}
          </li>
        ))}
      </ul>
      <FailureNote failure={change.error} />
    </>
  );
}

type FormProps = { name: string; linkable: string[]; onLink: (server: string) => void };

/** Choosing does not link by itself, because arrow keys choose each option that they pass. */
function LinkForm({ name, linkable, onLink }: FormProps) {
  const [server, setServer] = useState(linkable[1] ? "" : linkable[0]!);
  return (
    <div className="toolbar">
      <Select
        aria-label={`Server that ${name} stands for`}
        options={[["", "Choose its code…"], ...linkable.map((it) => [it, it] as const)]}
        value={server}
        onChange={setServer}
      />
      <button
        className="button"
        aria-label={`Link ${name}`}
        disabled={!server}
        onClick={() => onLink(server)}
      >
        Link
      </button>
    </div>
  );
}
