import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { useCommands } from "./commands";

type Props = { to: "decisions" | "plans"; onBack: () => void; children?: ReactNode };

/** The line above one item of a list, which leads back to the list. */
export function Back({ to, onBack, children }: Props) {
  useCommands([{ title: `Back to the ${to}`, keys: ["Escape"], run: onBack }]);
  return (
    <div className="pager small">
      <button className="button quiet" title="Back (Esc)" onClick={onBack}>
        <ArrowLeft />
        All {to}
      </button>
      {children}
    </div>
  );
}
