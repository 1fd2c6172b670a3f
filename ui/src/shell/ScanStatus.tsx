import { useMutation, useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { backend } from "../backend";
import type { Notice, Outcome } from "../bindings";
import { FailureNote, Note } from "../parts/Tone";
import type { Scan } from "./useScan";

/** The strip under the top bar: how far the scan is, and then what came of it. */
export function ScanStatus({ scan }: { scan: Scan }) {
  if (scan.isIdle || (scan.isSuccess && !scan.data)) return null;
  return (
    <section className="scan-status" aria-label="Scan">
      {scan.isPending ? (
        <ScanProgress title={scan.variables.title} />
      ) : (
        <>
          <div className="scan-result">
            {scan.data ? <Result outcome={scan.data} /> : <ScanFailure scan={scan} />}
          </div>
          <button className="button quiet" aria-label="Dismiss" onClick={scan.reset}>
            <X />
          </button>
        </>
      )}
    </section>
  );
}

function ScanFailure({ scan: { error } }: { scan: Scan }) {
  if (error?.code === "cancelled") return <output>{error.message}</output>;
  return <FailureNote failure={error} />;
}

const mostProblems = 2;

function Result({ outcome }: { outcome: Outcome }) {
  const failures = outcome.failures.map(({ message, next_step }): Notice => ({
    tone: "danger",
    message: `${message} ${next_step}`,
  }));
  const problems = outcome.sources.flatMap(({ name, notices }) =>
    notices
      .filter(({ tone }) => tone !== "neutral")
      .map(({ tone, message }) => ({ tone, message: `${name}: ${message}` })),
  );
  const fit = problems.length <= mostProblems;
  return (
    <>
      <output>
        {outcome.summary}
        {!fit && (
          <span className="muted"> Sources lists {problems.length} notes on what was read.</span>
        )}
      </output>
      {[...failures, ...outcome.notices, ...(fit ? problems : [])].map((notice, index) => (
        <Note key={index} notice={notice} />
      ))}
    </>
  );
}

export function ScanProgress({ title }: { title: string }) {
  const { data: share } = useQuery({
    queryKey: ["progress"],
    queryFn: backend.scanProgress,
    // Each step of the bar is a frame, which is dear without a GPU.
    refetchInterval: 400,
    select: (done) => done && Math.floor(done * 100) / 100,
    gcTime: 0,
  });
  const stop = useMutation({ mutationFn: backend.cancelScan });
  return (
    <div className="scan-progress">
      <span className="clipped">{title}…</span>
      {/* A scan finds more work as it goes, so "all counted work is done" does not mean finished. */}
      <progress aria-label={title} value={share && share < 1 ? share : undefined} />
      <button
        className="button"
        type="button"
        disabled={stop.isSuccess}
        onClick={() => stop.mutate()}
      >
        {stop.isSuccess ? "Stopping…" : "Stop"}
      </button>
    </div>
  );
}
