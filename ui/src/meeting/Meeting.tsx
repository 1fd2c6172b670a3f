import "./meeting.css";

import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, X } from "lucide-react";
import { useLayoutEffect, useState } from "react";
import { backend } from "../backend";
import { useCommands } from "../parts/commands";
import { Confirm } from "../parts/Confirm";
import { Loaded } from "../parts/States";
import { count } from "../parts/Text";
import { useNextFrame } from "../parts/useNextFrame";
import { AgendaSlide } from "./AgendaSlide";
import { DecisionSlide, type Draft } from "./DecisionSlide";
import { MinutesSlide } from "./MinutesSlide";
import { type Held, useSitting } from "./useSitting";

type Props = { ids: string[]; workspace: string; onClose: () => void };

function takeScreen(on: boolean) {
  document.documentElement.classList.toggle("in-meeting", on);
  void backend.setFullScreen(on);
}

/** Takes the whole screen: the agenda, a slide for each decision on it, then the minutes. */
export function Meeting({ ids, workspace, onClose }: Props) {
  useLayoutEffect(() => {
    takeScreen(true);
    return () => takeScreen(false);
  }, []);
  return (
    <main className="meeting">
      <Slides ids={ids} workspace={workspace} onClose={onClose} />
    </main>
  );
}

function Slides({ ids, workspace, onClose }: Props) {
  const { since, earlier, hold, remember, ...sitting } = useSitting(workspace);
  const [offered, setOffered] = useState(ids);
  // The agenda is slide 0, and the minutes follow the last decision.
  const [at, setAt] = useState(0);
  const [drafts, setDrafts] = useState<Record<string, Draft | undefined>>({});
  const [isLeaving, setIsLeaving] = useState(false);
  const agenda = useQuery({
    queryKey: ["meeting-agenda", offered.join("\n"), since],
    queryFn: () => backend.agenda({ ids: offered, since }),
    enabled: at === 0,
  });
  // Taking the screen is one frame's work, and the agenda another's.
  const hasScreen = useNextFrame(true);
  // What is proposed changes as decisions are recorded, so the first proposal is kept.
  if (agenda.data && !sitting.chosen) {
    hold({ since, chosen: agenda.data.items.filter((it) => it.is_proposed).map((it) => it.id) });
  }
  const chosen = sitting.chosen ?? [];
  const last = chosen.length === 0 ? 0 : chosen.length + 1;
  const id = chosen[at - 1];
  const unrecorded = chosen.filter((it) => drafts[it]?.isTyped);

  const previous = {
    title: "Previous slide",
    keys: ["ArrowLeft", "PageUp"],
    run: () => setAt(Math.max(at - 1, 0)),
  };
  const next = {
    title: "Next slide",
    keys: ["ArrowRight", "PageDown"],
    run: () => setAt(Math.min(at + 1, last)),
  };
  const leave = {
    title: "Leave the meeting",
    keys: ["Escape"],
    run: () => (unrecorded.length > 0 ? setIsLeaving(true) : onClose()),
  };
  useCommands([
    previous,
    next,
    { title: "Go to the agenda", keys: ["a"], run: () => setAt(0) },
    { title: "Go to the minutes", keys: ["m"], run: () => setAt(last) },
    leave,
  ]);

  function takeUp(meeting: Held) {
    setOffered([...new Set([...ids, ...(meeting.chosen ?? [])])]);
    hold(meeting);
  }

  return (
    <>
      {at === 0 && hasScreen && (
        <Loaded query={agenda}>
          {(data) => (
            <AgendaSlide
              agenda={data}
              chosen={new Set(chosen)}
              earlier={earlier}
              onChoose={(it) => hold({ since, chosen: it })}
              onTakeUp={takeUp}
              onStart={next.run}
            />
          )}
        </Loaded>
      )}
      {id && (
        <DecisionSlide
          key={id}
          id={id}
          since={since}
          onRecorded={() => remember(chosen)}
          draft={drafts[id]}
          onDraft={(draft) => setDrafts((all) => ({ ...all, [id]: draft }))}
        />
      )}
      {at > chosen.length && (
        <MinutesSlide
          sitting={{ ids: chosen, since }}
          unrecorded={unrecorded}
          onOpen={(it) => setAt(chosen.indexOf(it) + 1)}
        />
      )}
      <nav className="meeting-bar muted" aria-label="Slides">
        <button
          type="button"
          className="button quiet"
          aria-label={previous.title}
          disabled={at === 0}
          onClick={previous.run}
        >
          <ChevronLeft />
        </button>
        <output>{at === 0 ? "Agenda" : id ? `${at} of ${chosen.length}` : "Minutes"}</output>
        <button
          type="button"
          className="button quiet"
          aria-label={next.title}
          disabled={at === last}
          onClick={next.run}
        >
          <ChevronRight />
        </button>
        <button
          type="button"
          className="button quiet"
          aria-label={leave.title}
          title={`${leave.title} (Esc)`}
          onClick={leave.run}
        >
          <X />
        </button>
      </nav>
      <div className="meeting-progress" style={{ scale: `${at / Math.max(last, 1)} 1` }} />
      {isLeaving && (
        <Confirm
          title="Leave the meeting?"
          text={`What was typed for ${count(unrecorded.length, "decision")} is not recorded yet.`}
          verb="Discard and leave"
          action={async () => onClose()}
          onClose={() => setIsLeaving(false)}
        />
      )}
    </>
  );
}
