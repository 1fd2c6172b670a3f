import type { UseQueryResult } from "@tanstack/react-query";
import { type LucideIcon, OctagonAlert } from "lucide-react";
import type { ReactNode } from "react";

type EmptyProps = { icon: LucideIcon; title: string; text: string; children?: ReactNode };

export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      <p>{text}</p>
      {children && <div className="actions">{children}</div>}
    </div>
  );
}

export function Loading() {
  return <output className="loading">Loading…</output>;
}

type LoadedProps<T> = { query: UseQueryResult<T>; children: (data: T) => ReactNode };

/** Shows a query's answer, or that it is on its way, or why there is none. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.isPending) return <Loading />;
  if (query.isSuccess) return children(query.data);
  return (
    <div role="alert">
      <Empty icon={OctagonAlert} title={query.error.message} text={query.error.nextStep}>
        <button className="button" type="button" onClick={() => void query.refetch()}>
          Try again
        </button>
      </Empty>
    </div>
  );
}
