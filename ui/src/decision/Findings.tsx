import type { Assessment, Badge as BadgeView, FindingView } from "../bindings";
import { Facts } from "../parts/Facts";
import { Some } from "../parts/Some";
import { place } from "../parts/Text";
import { Badge, Toned } from "../parts/Tone";
import { WebLink } from "../parts/WebLink";
import { EvidenceLink } from "./EvidenceLink";
import { AskButton, Statement } from "./Statement";

export function Findings({ assessment }: { assessment: Assessment }) {
  const { verdict_badge, reasons, missing_evidence, findings, overruled, facts } = assessment;
  return (
    <div className="main-and-side">
      <div className="column">
        <section className="card padded stacked verdict">
          <h2>Why the verdict is “{verdict_badge.label}”</h2>
          {reasons.map((reason) => (
            <p key={reason}>{reason}</p>
          ))}
          {missing_evidence.length > 0 && (
            <>
              <h3>Evidence that is missing</h3>
              <Bullets items={missing_evidence} />
            </>
          )}
        </section>
        <Rules findings={findings} />
        <Rules findings={overruled} note="Overruled by a correction" />
      </div>
      <div className="column">
        {facts.length > 0 && (
          <section className="card padded">
            <h2>Inventory</h2>
            <Facts
              facts={facts.map(({ label, value, tone }) => [
                label,
                <Toned key={label} tone={tone}>
                  {value}
                </Toned>,
              ])}
            />
          </section>
        )}
        <Deadlines assessment={assessment} />
      </div>
    </div>
  );
}

export function Bullets({ items }: { items: string[] }) {
  return (
    <ul className="bullets">
      {items.map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}

export function Rated({ badge, sentence }: { badge: BadgeView; sentence: string }) {
  return (
    <p className="rated">
      <Badge badge={badge} />
      {sentence}
    </p>
  );
}

/** A rule is explained once, above all that it found. */
function Rules({ findings, note }: { findings: FindingView[]; note?: string }) {
  return [...Map.groupBy(findings, (finding) => finding.rule)].map(([slug, found]) => {
    const { title, explanation, remedy, basis } = found[0]!;
    return (
      <article key={slug} className="card padded rule">
        <div className="section-head">
          <h2>{title}</h2>
          {note && <Badge badge={{ tone: "neutral", label: note }} />}
        </div>
        <Some items={found} atFirst={5}>
          {(finding) => <Finding key={finding.id} finding={finding} />}
        </Some>
        <p className="muted">{explanation}</p>
        <p>
          <strong>What to do.</strong> {remedy}
        </p>
        <p className="muted small">
          <code>{slug}</code> · {basis}
        </p>
      </article>
    );
  });
}

function Finding({ finding }: { finding: FindingView }) {
  const { severity_badge, sentence, confidence_label, path, acceptance, ask } = finding;
  const cited = [...path.slice(-1).map((step) => step.evidence), ...finding.evidence];
  return (
    <div className="finding stacked">
      <Rated badge={severity_badge} sentence={sentence} />
      <div className="actions wrapping">
        <span className="muted small">{confidence_label}</span>
        {[...new Map(cited.map((it) => [place(it), it]))].map(([key, evidence]) => (
          <EvidenceLink key={key} evidence={evidence} />
        ))}
        {ask && <AskButton ask={ask} />}
      </div>
      {acceptance && <Statement statement={acceptance} />}
    </div>
  );
}

function Deadlines({ assessment: { deadlines, deadlines_checked } }: { assessment: Assessment }) {
  if (deadlines.length === 0) return null;
  return (
    <section className="card padded deadlines">
      <h2>When it breaks</h2>
      {deadlines.map(({ badge, sentence, source }) => (
        <div key={sentence} className="stacked">
          <p className="section-head small">
            <Badge badge={badge} />
            <WebLink address={source}>Source</WebLink>
          </p>
          <p>{sentence}</p>
        </div>
      ))}
      <p className="muted small">{deadlines_checked}</p>
    </section>
  );
}
