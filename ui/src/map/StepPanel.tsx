import "./panel.css";

import { ArrowRight, X } from "lucide-react";
import { useState } from "react";
import type { MapPart, MapScope } from "../bindings";
import { SourceExcerpt } from "../decision/SourceExcerpt";
import { useCommands } from "../parts/commands";
import { Switch } from "../parts/Switch";
import { fileName, place } from "../parts/Text";
import { Toned } from "../parts/Tone";
import { Rounds } from "./Rounds";

type Props = {
  part: MapPart;
  told?: string;
  onScope?: (scope: MapScope) => void;
  onDecision?: (id: string) => void;
  onClose?: () => void;
};

const sides = [
  ["source", "Source"],
  ["traffic", "Traffic"],
] as const;

/** Explains the selected part, beside the evidence that it rests on. */
export function StepPanel({ part, told, onScope, onDecision, onClose }: Props) {
  const { steps, operations, decision } = part;
  const notices = part.notices.filter(({ message }) => message !== told);
  const [shown, setShown] = useState(steps.length - 1);
  const evidence = steps[shown]?.evidence ?? part.evidence;
  const [side, setSide] = useState<(typeof sides)[number][0]>(
    operations.length > 0 && part.evidence?.kind !== "code" ? "traffic" : "source",
  );
  const links = [
    ...(onScope ? part.links : []).map(({ label, scope }) => ({
      title: label,
      run: () => onScope?.(scope),
    })),
    ...(decision && onDecision
      ? [{ title: "Open the decision", run: () => onDecision(decision) }]
      : []),
  ];
  useCommands([
    ...links,
    onClose && { title: "Close the explanation", keys: ["Escape"], run: onClose },
  ]);

  function showStep(index: number) {
    setShown(index);
    setSide("source");
  }

  return (
    <section
      className="step-panel"
      data-has-evidence={Boolean(evidence)}
      aria-label="Selected step"
    >
      <div className="step-words">
        <div className="step-head">
          <h2 className="clipped" title={part.title}>
            <span className="muted">{part.kind}:</span> {part.title}
          </h2>
          {operations.length > 0 && (
            <Switch label="Evidence" options={sides} value={side} onChange={setSide} />
          )}
          {onClose && (
            <button
              type="button"
              className="button quiet"
              aria-label="Close the explanation"
              onClick={onClose}
            >
              <X />
            </button>
          )}
        </div>
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */}
        <div className="step-story" tabIndex={0}>
          <p className="step-sentence">{part.sentence}</p>
          {notices.map(({ tone, message }, index) => (
            <Toned key={index} tone={tone}>
              {message}
            </Toned>
          ))}
          {part.arrival && <p className="muted">{part.arrival}</p>}
          {steps.length > 1 && (
            <ol className="calls small" aria-label="Calls on the way">
              {steps.map((step, index) => (
                <li key={index}>
                  <button
                    type="button"
                    aria-pressed={index === shown}
                    onClick={() => showStep(index)}
                  >
                    <code className="clipped">{step.label}</code>
                    <span className="clipped muted">{fileName(place(step.evidence))}</span>
                  </button>
                </li>
              ))}
            </ol>
          )}
        </div>
        {links.length > 0 && (
          <div className="step-links small">
            {links.map(({ title, run }) => (
              <button key={title} type="button" className="link" onClick={run}>
                <span className="clipped">{title}</span>
                <ArrowRight />
              </button>
            ))}
          </div>
        )}
      </div>
      {side === "traffic" ? (
        <Rounds operations={operations} />
      ) : (
        evidence && <SourceExcerpt evidence={evidence} />
      )}
    </section>
  );
}
