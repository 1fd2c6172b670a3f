// The only file that knows about Tauri. The other side is src-tauri/src.

import { invoke } from "@tauri-apps/api/core";
import type * as view from "./bindings";

export class Failure extends Error {
  readonly code: view.ErrorCode | null;
  readonly nextStep: string;

  constructor(reason: unknown) {
    const known = isAppError(reason) ? reason : null;
    super(known?.message ?? String(reason));
    this.code = known?.code ?? null;
    this.nextStep = known?.next_step ?? "Nothing stored was changed. Try again.";
  }
}

function isAppError(reason: unknown): reason is view.AppError {
  return typeof reason === "object" && reason !== null && "next_step" in reason;
}

async function call<T>(command: string, parameters?: Record<string, unknown>): Promise<T> {
  try {
    return await invoke<T>(command, parameters);
  } catch (reason) {
    throw new Failure(reason);
  }
}

export const backend = {
  overview: () => call<view.Overview>("overview"),
  detail: (id: string) => call<view.RowDetail>("detail", { id }),
  excerpt: (evidence: view.Evidence) => call<view.Excerpt>("excerpt", { evidence }),
  assess: (id: string) => call<view.Assessment>("assess", { id }),
  whatIf: (id: string, form: view.WhatIfForm) => call<view.WhatIfView>("what_if", { id, form }),
  orderOfWork: () => call<view.WorkOrder>("order_of_work"),
  statements: () => call<view.StatementView[]>("statements"),
  state: (form: view.StatementForm) => call<view.Done>("state", { form }),
  confirm: (key: string) => call<view.Done>("confirm", { key }),
  withdraw: (key: string) => call<view.Done>("withdraw", { key }),

  plans: () => call<view.PlanView[]>("plans"),
  plan: (key: string) => call<view.PlanView>("plan", { key }),
  planChoices: (ids: string[]) => call<view.PlanChoices>("plan_choices", { ids }),
  setPlan: (form: view.PlanForm) => call<view.Done>("set_plan", { form }),
  editPlans: (form: view.PlanForm) => call<view.Done>("edit_plans", { form }),
  clearPlan: (ids: string[]) => call<view.Done>("clear_plan", { ids }),
  settle: (plan: string, covered: string, now: string | null) =>
    call<view.Done>("settle", { plan, covered, now }),
  timeline: () => call<view.Timeline>("timeline"),
  trend: () => call<view.Counts[]>("trend"),

  map: (query: view.MapQuery) => call<view.MapView>("map", { query }),
  searchMap: (text: string) => call<view.MapHit[]>("search_map", { text }),
  agenda: (sitting: view.Sitting) => call<view.Agenda>("meeting_agenda", { sitting }),
  slide: (id: string, since: string) => call<view.Slide>("slide", { id, since }),
  record: (record: view.MeetingRecord) => call<null>("record_decision", { record }),
  minutes: (sitting: view.Sitting) => call<view.Minutes>("minutes", { sitting }),
  takeAway: (what: view.TakeAway) => call<view.TakeAwayFile>("take_away", { what }),
  /** Returns where it went, or nothing when the user closed the dialog. */
  saveTakeAway: (what: view.TakeAway, png?: number[]) =>
    call<string | null>("save_take_away", { what, png }),

  history: (plan: string | null) => call<view.EventView[]>("history", { plan }),
  undo: (event: number) => call<string>("undo", { event }),
  changes: () => call<view.Changes>("changes"),
  markReviewed: () => call<string>("mark_reviewed"),

  previewPlanFile: (source: string) => call<view.PlanFilePreview>("preview_plan_file", { source }),
  writePlanFile: (source: string) => call<string>("write_plan_file", { source }),
  choose: (source: string, side: view.FileSide, key: string | null) =>
    call<string>("choose", { source, side, key }),

  formats: () => call<view.FormatView[]>("formats"),
  previewExport: (request: view.ExportRequest) =>
    call<view.ExportPreview>("preview_export", { request }),
  wholeExport: (request: view.ExportRequest) =>
    call<[text: string, receipt: view.Receipt]>("whole_export", { request }),
  markExported: (receipt: view.Receipt) => call<null>("mark_exported", { receipt }),
  /** Returns where it went, or nothing when the user closed the dialog. */
  saveExport: (request: view.ExportRequest) => call<string | null>("save_export", { request }),

  chooseFolders: () => call<string[]>("choose_folders"),
  chooseFiles: () => call<string[]>("choose_files"),
  hasWaitingPaths: () => call<boolean>("has_waiting_paths"),
  addWaitingPaths: () => call<view.Outcome>("add_waiting_paths"),
  add: (paths: string[], kind: view.PathKind) => call<view.Outcome>("add", { paths, kind }),
  addInventory: (form: view.InventoryForm) => call<view.Outcome | null>("add_inventory", { form }),
  refresh: (sources: string[]) => call<view.Outcome>("refresh", { sources }),
  remove: (source: string) => call<string>("remove", { source }),
  link: (name: string, server: string) => call<string>("link", { name, server }),
  unlink: (name: string) => call<string>("unlink", { name }),
  scanProgress: () => call<number | null>("scan_progress"),
  cancelScan: () => call<null>("cancel_scan"),

  otherWorkspaces: () => call<string[]>("other_workspaces"),
  openWorkspace: (other?: string) => call<boolean>("open_workspace", { other }),
  createWorkspace: () => call<boolean>("create_workspace"),
  backUp: () => call<string | null>("back_up_workspace"),
  openExample: () => call<null>("open_example"),
  leaveExample: () => call<null>("leave_example"),

  openLink: (address: string) => call<null>("open_link", { address }),
  editors: () => call<view.Editor[]>("editors"),
  preferEditor: (name: string) => call<null>("prefer_editor", { name }),
  openInEditor: (evidence: view.Evidence) => call<null>("open_in_editor", { evidence }),
  setFullScreen: (on: boolean) => call<null>("set_full_screen", { on }),
  quit: () => call<null>("quit"),

  /** Follows files that are dragged over the window. Returns the way to stop. */
  onDrag(listener: (stage: "enter" | "leave" | "drop") => void) {
    const relay = (event: Event) => event instanceof CustomEvent && listener(event.detail);
    window.addEventListener("drag-stage", relay);
    return () => window.removeEventListener("drag-stage", relay);
  },
};
