import { MutationCache, QueryClient } from "@tanstack/react-query";
import type { Failure } from "./backend";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: Failure;
  }
}

// The back end is local, so it answers on a laptop that is offline and gains nothing from a retry.
const local = { networkMode: "always", retry: false } as const;

export const queries: QueryClient = new QueryClient({
  // Comparing an answer with the last takes longer than drawing the few rows in view again.
  defaultOptions: { queries: { ...local, structuralSharing: false }, mutations: local },
  // Any change can touch any screen.
  mutationCache: new MutationCache({ onSuccess: () => queries.invalidateQueries() }),
});

// The command shares the workspace, and may have changed it while another window was in front.
window.addEventListener("focus", () => void queries.invalidateQueries());
