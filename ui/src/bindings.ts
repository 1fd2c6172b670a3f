// Generated from the Rust types by: UPDATE_BINDINGS=1 cargo test --workspace --test bindings

export type Agenda = { when: string, headline: string, 
/**
 * In the order of work.
 */
items: Array<AgendaItem>, };

export type AgendaItem = { id: string, name: string, server: string, sentence: string, verdict: Badge, 
/**
 * Such as "Decided earlier" or "Not decided".
 */
state: Badge, 
/**
 * The replacement, owner and date in a few words.
 */
decision: string | null, open_questions: string | null, 
/**
 * In the minutes, names the rows that were decided with it.
 */
also_for: string | null, 
/**
 * In the minutes, says so when the decision leaves a gap open.
 */
caution: string | null, 
/**
 * It is among the first that still need the room.
 */
is_proposed: boolean, };

export type AlikeRow = { id: string, sentence: string, };

/**
 * Ordered so that `max` joins answers: one yes settles it, and an unknown is never a no.
 */
export type Answer = "no" | "unknown" | "yes";

export type AppError = { code: ErrorCode, 
/**
 * The cause.
 */
message: string, next_step: string, };

/**
 * A statement that can be made. Its target goes back in the form as it is.
 */
export type Ask = { target: Target, 
/**
 * A heading for the form.
 */
title: string, 
/**
 * What the form's value is, as a label for its field. `None` where it takes none.
 */
value_label: string | null, 
/**
 * Empty where the value is typed: a date to accept until, or a tool's name.
 */
choices: Array<Choosable>, };

/**
 * All that bears on one decision.
 */
export type Assessment = { id: string, verdict: Verdict, verdict_badge: Badge, reasons: Array<string>, 
/**
 * What would change the verdict, and then the controls that nothing evidences.
 */
missing_evidence: Array<string>, facts: Array<Fact>, 
/**
 * Worst first.
 */
findings: Array<FindingView>, 
/**
 * What the rules would find, but for a person's correction.
 */
overruled: Array<FindingView>, 
/**
 * The host's or the provider's, and then the server's. Empty where no model is asked.
 */
controls: Array<ControlGroup>, questions: Array<QuestionView>, 
/**
 * The recommended one first.
 */
options: Array<OptionView>, 
/**
 * The ways to restrict its executor that a what-if can try.
 */
restrictions: Array<Choosable>, deadlines: Array<DeadlineView>, 
/**
 * Says when the deadlines were last held against their sources.
 */
deadlines_checked: string, 
/**
 * What a person can say of its code and its tools.
 */
corrections: Array<Correction>, statements: Array<StatementView>, };

export type Badge = { label: string, tone: Tone, };

/**
 * Lists are typed with commas between their items.
 */
export type CallForm = { tool: string, read_only: Answer, prompt_sources: string, untrusted_input: Answer, 
/**
 * `Dynamic` stands for unknown.
 */
include_context: IncludeContext, tools_enabled: Answer, nested_tools: string, review_before_send: Answer, review_before_return: Answer, downstream_write: Answer, log_policy: string, };

export type Candidate = { id: string, 
/**
 * Its origin, file and line.
 */
label: string, };

export type ChangeKind = "new_gap" | "came_back" | "overdue" | "new" | "new_finding" | "ambiguous" | "not_scanned" | "moved" | "finding_closed" | "removed";

export type ChangeView = { kind: ChangeKind, badge: Badge, sentence: string, 
/**
 * The row that shows it, while there is one.
 */
row: string | null, plan: string | null, };

/**
 * What has changed since the last review.
 */
export type Changes = { headline: string, 
/**
 * When the last review was marked, as RFC 3339.
 */
since: string | null, 
/**
 * In the code and in the calendar, worst first.
 */
changes: Array<ChangeView>, 
/**
 * What people have decided, newest first.
 */
decisions: Array<EventView>, };

export type ChokePointView = { label: string, 
/**
 * Such as "helper" or "executor".
 */
kind: string, sentence: string, evidence: Evidence, gaps: number, rows: Array<string>, };

export type Choosable = { value: string, label: string, };

/**
 * The line on the site that hosts the repository, at the commit that was scanned.
 */
export type CommitLink = { label: string, address: string, };

/**
 * Ordered so that `min` gives a path's weakest step.
 */
export type Confidence = "possible" | "traced" | "observed";

/**
 * A safeguard on a generation.
 */
export type Control = "review_before_send" | "review_before_return" | "definitions_shown" | "spending_limit" | "refusal_preserved" | "credential_owner" | "allowed_inputs" | "pinned_model" | "budget" | "executor_restricted" | "context_explicit" | "work_bounded" | "way_to_stop" | "capability_checked" | "state_protected" | "audit_event";

export type ControlGroup = { side: ControlSide, label: string, controls: Array<ControlView>, };

/**
 * Who enforces a control. Evidence on one side says nothing of another.
 */
export type ControlSide = "host" | "provider" | "server";

/**
 * Ordered so that `max` gives the worst.
 */
export type ControlState = "not_applicable" | "evidenced" | "unknown" | "missing";

export type ControlView = { control: Control, label: string, state: ControlState, badge: Badge, sentence: string, evidence: Evidence | null, statement: StatementView | null, ask: Ask, };

export type Correction = { label: string, 
/**
 * What is known of it today.
 */
badge: Badge, evidence: Evidence | null, ask: Ask, };

/**
 * How things stood at the end of a day.
 */
export type Counts = { date: string, 
/**
 * Uses of sampling outside tests.
 */
uses: number, gaps: number, 
/**
 * Explains a jump: a new source brings its uses with it.
 */
sources: number, };

/**
 * One thing under a plan, and what the latest scan says of it.
 */
export type Covered = { id: string, title: string, state: CoveredState, badge: Badge, 
/**
 * What happened and the next step, unless it is simply still there.
 */
sentence: string | null, 
/**
 * The row that shows it.
 */
row: string | null, 
/**
 * The ids of the findings about it.
 */
findings: Array<string>, 
/**
 * What it may be, while it is ambiguous.
 */
candidates: Array<Candidate>, 
/**
 * The commit at which its removal was verified.
 */
verified_at: string | null, };

export type CoveredState = "present" | "moved" | "came_back" | "ambiguous" | "became_provider_call" | "gap_closed" | "overruled" | "removed" | "uncommitted" | "not_scanned";

export type DeadlineView = { badge: Badge, sentence: string, 
/**
 * The day of a release, or the earliest day of removal.
 */
date: string | null, 
/**
 * The address of the page that says so.
 */
source: string, };

export type Direction = "to_server" | "to_host" | "in_server";

export type Done = { sentence: string, 
/**
 * The history's event, where it can be undone.
 */
event: number | null, };

export type Editor = { name: string, };

export type ErrorCode = "path_not_found" | "unreadable" | "empty_folder" | "not_a_log" | "bad_settings" | "bad_document" | "cannot_run" | "cancelled" | "unknown_source" | "unknown_server" | "unknown_id" | "unknown_rule" | "invalid_owner" | "invalid_date" | "invalid_replacement" | "invalid_ticket" | "invalid_note" | "invalid_assignee" | "invalid_temporary_mode" | "invalid_trigger" | "invalid_reason" | "invalid_questions" | "invalid_task" | "invalid_statement" | "invalid_inventory" | "empty_plan" | "cannot_undo" | "conflict" | "bad_saved_scan" | "invalid_export" | "no_plan" | "outside_repository" | "unwritable" | "database";

export type EventView = { id: number, 
/**
 * RFC 3339.
 */
at: string, who: string, sentence: string, can_undo: boolean, is_undone: boolean, };

/**
 * Where a fact comes from: a line of code, of a host's settings or of an inventory, or a record
 * of a log.
 */
export type Evidence = { kind: EvidenceKind, 
/**
 * The key of the source that holds the file.
 */
source: string, file: string, line: number, 
/**
 * Its place in a log that is one JSON document, which may be written on one line.
 */
entry?: number, };

export type EvidenceKind = "code" | "traffic" | "configuration" | "inventory";

export type Excerpt = { file: string, 
/**
 * The line to mark.
 */
line: number, 
/**
 * Empty when the file is gone, and for a log, whose content Offramp never shows.
 */
lines: Array<ExcerptLine>, 
/**
 * Says so when the file has changed since the scan, or why there are no lines.
 */
notice: Notice | null, commit: CommitLink | null, };

export type ExcerptLine = { number: number, text: string, };

export type ExportFormat = "markdown" | "csv" | "jira" | "gitlab" | "linear" | "github" | "github-url" | "gitlab-url" | "json" | "mermaid" | "svg" | "html" | "minutes" | "sarif" | "plan-file" | "inventory" | "review" | "deprecation-plan" | "gate" | "guide";

export type ExportPreview = { 
/**
 * What the whole holds, such as "3 tickets".
 */
summary: string, notices: Array<string>, text: string, has_more_text: boolean, tickets: Array<Ticket>, has_more_tickets: boolean, pages: Array<NewIssuePage>, };

export type ExportRequest = { format: ExportFormat, 
/**
 * Ids or plans' keys. Empty for everything.
 */
only: Array<string>, 
/**
 * Only what belongs to these servers. Empty for all of them.
 */
servers: Array<string>, 
/**
 * Leave out the tickets that were exported in this format before.
 */
changed: boolean, 
/**
 * An issue's key, number or address, or the title of a new parent.
 */
parent: string | null, 
/**
 * For a "new issue" page: the project to file in, where it is not the plan's repository.
 */
repository: string | null, };

/**
 * One line of a use's inventory.
 */
export type Fact = { label: string, value: string, tone: Tone, };

export type Feature = "sampling" | "provider_call" | "roots" | "logging" | "elicitation";

export type Figure = { label: string, value: string, tone: Tone, 
/**
 * Selects the rows behind it.
 */
filter: RowFilter | null, };

/**
 * One entry that the file and the workspace have both changed.
 */
export type FileConflict = { key: string, title: string, in_file: string, in_workspace: string, };

export type FileSide = "file" | "workspace";

export type FileState = "none" | "in_step" | "ahead" | "conflict" | "other_branch";

export type FindingView = { id: string, rule: string, title: string, sentence: string, is_gap: boolean, severity: Severity, severity_badge: Badge, confidence: Confidence, confidence_label: string, explanation: string, remedy: string, basis: string, path: Array<Step>, 
/**
 * What shows it besides its path, such as a loop, a pin or a record of a log.
 */
evidence: Array<Evidence>, acceptance: StatementView | null, 
/**
 * To accept it. `None` for one that is overruled.
 */
ask: Ask | null, };

export type FormatGroup = "tickets" | "diagrams" | "documents";

export type FormatView = { format: ExportFormat, 
/**
 * As it is typed.
 */
name: string, label: string, hint: string, group: FormatGroup, extension: string, 
/**
 * Whether it can cover some decisions only.
 */
takes_ids: boolean, };

export type GenerationView = { id: string, origin: string, verdict_badge: Badge, plan: PlanView | null, };

/**
 * Finds a server or an origin again, also after a refresh has moved it.
 */
export type Handle = { index: number, name: string, source: string, };

/**
 * A request's `includeContext`, ordered so that `max` gives the union over several requests.
 */
export type IncludeContext = "none" | "dynamic" | "thisServer" | "allServers";

export type InventoryForm = { server: string, calls: Array<CallForm>, };

export type LegendEntry = { label: string, mark: string, };

export type MapHit = { name: string, 
/**
 * What it is, and where.
 */
detail: string, scope: MapScope, };

export type MapLink = { label: string, scope: MapScope, };

/**
 * A node or an edge of the picture, and what it says of itself.
 */
export type MapPart = { id: string, role: PartRole, 
/**
 * What a screen reader calls it.
 */
name: string, 
/**
 * Where it can be pressed, in the picture's pixels: x, y, width and height.
 */
area: [number, number, number, number], 
/**
 * The arrow keys pass over an edge that is the only way into its node, which explains it too.
 */
is_stop: boolean, 
/**
 * Its lane or, for an edge, how it is known.
 */
kind: string, title: string, sentence: string, 
/**
 * For a node, how the only edge into it is known and what it says.
 */
arrival: string | null, 
/**
 * The worst finding that ends here, and what a person has stated of it.
 */
notices: Array<Notice>, 
/**
 * The calls on the way, then the node itself.
 */
steps: Array<Step>, evidence: Evidence | null, 
/**
 * The operations in logs that took this step, most frequent first.
 */
operations: Array<Sequence>, links: Array<MapLink>, 
/**
 * The row that it belongs to.
 */
decision: string | null, };

export type MapQuery = { scope: MapScope, helpers: boolean, 
/**
 * The ids of folds, once for each time that one was opened.
 */
unfolded: Array<string>, };

export type MapScope = { "of": "opening" } | { "of": "fleet", by_owner: boolean, } | { "of": "server", server: Handle, } | { "of": "decision", id: string, } | { "of": "change", id: string, replacement: Replacement, } | { "of": "restriction", id: string, tool: string | null, } | { "of": "origin", origin: Handle, } | { "of": "executor", label: string, evidence: Evidence, };

export type MapView = { title: string, summary: string, 
/**
 * The wider maps, widest first.
 */
trail: Array<MapLink>, picture: Picture, has_helpers: boolean, parts: Array<MapPart>, 
/**
 * The part to explain first.
 */
focus: string | null, };

/**
 * What the room settled, as it was typed.
 */
export type MeetingRecord = { id: string, 
/**
 * The other rows that come under the same plan.
 */
also: Array<string>, replacement: Replacement, owner: string, remove_by: string, open_questions: string, };

export type Message = { direction: Direction, text: string, tone: Tone, };

export type Minutes = { when: string, summary: string, items: Array<AgendaItem>, 
/**
 * The keys of the plans that are ready to become tickets.
 */
plans: Array<string>, markdown: string, };

export type NewIssuePage = { key: string, title: string, 
/**
 * The address of the project that it files in.
 */
project: string, url: string, 
/**
 * For this page alone.
 */
receipt: Receipt, };

/**
 * Something the user should know about a source, such as a file that could not be analysed.
 */
export type Notice = { tone: Tone, 
/**
 * The cause and the next step.
 */
message: string, };

export type OptionView = { replacement: Replacement, label: string, meaning: string, is_temporary: boolean, is_recommended: boolean, 
/**
 * Why it is recommended, or why not.
 */
reasons: Array<string>, payer: string, users_notice: string, 
/**
 * The titles of the rules that would still match.
 */
stays_open: Array<string>, leaves_a_gap: boolean, checklist: Array<string>, };

/**
 * What an add or a refresh did.
 */
export type Outcome = { summary: string, 
/**
 * Those that were read.
 */
sources: Array<SourceView>, 
/**
 * Also of those that a refresh found unchanged.
 */
is_complete: boolean, 
/**
 * What happened on the way, such as a plan whose code is gone.
 */
notices: Array<Notice>, 
/**
 * Sources that a refresh could not read. Their earlier facts are kept.
 */
failures: Array<AppError>, };

/**
 * The first screen.
 */
export type Overview = { 
/**
 * The database's path.
 */
workspace: string, is_example: boolean, 
/**
 * As `YYYY-MM-DD`, like every date in a view.
 */
today: string, 
/**
 * The state of things in one sentence, also when there are no rows.
 */
headline: string, figures: Array<Figure>, 
/**
 * Most urgent first.
 */
rows: Array<Row>, 
/**
 * Counts what has no row, such as uses in tests.
 */
set_aside: string | null, 
/**
 * Open plans with a part that has no row: it is ambiguous, not scanned, or gone but not committed.
 */
loose_plans: Array<PlanView>, 
/**
 * What was read, in one sentence.
 */
coverage: Badge, 
/**
 * Empty on a first launch.
 */
sources: Array<SourceView>, 
/**
 * The servers in the code, by the names that a link takes.
 */
linkable_servers: Array<string>, };

export type OwnerSuggestion = { owner: string, 
/**
 * Such as `.github/CODEOWNERS:12`.
 */
place: string, 
/**
 * The line that matches.
 */
line: string, };

export type PartRole = "node" | "edge" | "fold";

/**
 * What the user says that a path holds.
 */
export type PathKind = "repository" | "repositories" | "log" | "settings" | "document";

/**
 * A map in pieces, so that the window can keep the heading in view. Each is an SVG document.
 */
export type Picture = { width: number, heading_height: number, body_height: number, heading: string, body: string, legend: Array<LegendEntry>, };

/**
 * What a plan form offers for some ids.
 */
export type PlanChoices = { suggested_owners: Array<OwnerSuggestion>, 
/**
 * The owners of other plans.
 */
known_owners: Array<string>, 
/**
 * Those that fit any of the ids, without the temporary modes.
 */
replacements: Array<ReplacementView>, 
/**
 * Where the review recommends the same for all of them.
 */
recommended: Replacement | null, temporary_modes: Array<ReplacementView>, 
/**
 * A sentence to show beside the date field.
 */
date_hint: string, };

export type PlanFilePreview = { path: string, text: string, is_new: boolean, has_changes: boolean, };

export type PlanFileState = { state: FileState, badge: Badge, sentence: string, 
/**
 * Writing it would change it, and nothing stands in the way.
 */
can_write: boolean, conflicts: Array<FileConflict>, };

/**
 * Only an open plan has any.
 */
export type PlanFlag = "unowned" | "undated" | "due_soon" | "overdue" | "after_earliest_removal";

/**
 * A plan as a person typed it. A blank field clears what was there, and an absent one keeps it.
 */
export type PlanForm = { 
/**
 * Ids of uses, generations or findings, or keys of plans.
 */
ids: Array<string>, owner?: string | null, assignee?: string | null, remove_by?: string | null, trigger?: string | null, replacement?: string | null, 
/**
 * The team's own name for it. A new replacement drops the old name.
 */
replacement_text?: string | null, temporary_mode?: string | null, temporary_text?: string | null, reason?: string | null, ticket?: string | null, note?: string | null, open_questions?: string | null, is_done?: boolean | null, add_tasks?: Array<string> | null, 
/**
 * These three take a task's key, or its number from 1.
 */
remove_tasks?: Array<string> | null, tick?: Array<string> | null, untick?: Array<string> | null, };

export type PlanState = "open" | "reopened" | "ambiguous" | "contradiction" | "not_scanned" | "done_unverified" | "verified";

export type PlanView = { 
/**
 * Such as `plan-3`. Accepted wherever an id is.
 */
key: string, 
/**
 * What it covers.
 */
title: string, servers: Array<string>, state: PlanState, state_badge: Badge, 
/**
 * There is work left, or no scan has shown that there is none.
 */
is_open: boolean, flags: Array<PlanFlag>, 
/**
 * The flags in words, but for those that `due` tells.
 */
warnings: Array<Badge>, owner: string | null, assignee: string | null, remove_by: string | null, 
/**
 * Such as "in 88 days", "3 days overdue" or "no date".
 */
due: Badge, trigger: string | null, replacement: Replacement | null, 
/**
 * "Undecided" when there is none.
 */
replacement_label: string, temporary_mode: Replacement | null, temporary_label: string | null, reason: string | null, 
/**
 * An http or https address.
 */
ticket: string | null, note: string | null, open_questions: string | null, checklist: Array<TaskView>, 
/**
 * A person has said so.
 */
is_done: boolean, decided_by: string, 
/**
 * RFC 3339.
 */
decided_at: string, covers: Array<Covered>, };

export type Question = "responsibility" | "outside_content" | "leads_to_write" | "auditable" | "removal_date";

export type QuestionView = { question: Question, text: string, reply: Reply | null, badge: Badge, sentence: string, statement: StatementView | null, 
/**
 * `None` for the removal date, which a plan gives.
 */
ask: Ask | null, };

/**
 * What an export held, to be handed back once it has been copied, saved or opened.
 */
export type Receipt = { format: ExportFormat, digests: { [key in string]: string }, };

/**
 * What takes the place of a use, or closes a gap.
 */
export type Replacement = "host_owned" | "server_owned" | "tool_argument" | "dual_mode" | "agent_workflow" | "delete" | "mrtr_compat" | "pinned" | "move_write" | "correct_hint";

export type ReplacementView = { replacement: Replacement, label: string, meaning: string, 
/**
 * It buys time and removes nothing.
 */
is_temporary: boolean, };

/**
 * `Server` and `Host` answer whose responsibility a call is, and the others the rest.
 */
export type Reply = "yes" | "no" | "server" | "host";

export type Round = { title: string, messages: Array<Message>, };

/**
 * One thing to decide: a use, or a finding that has no use.
 */
export type Row = { id: string, 
/**
 * The tools that reach it, else its function.
 */
name: string, sentence: string, 
/**
 * `None` for a finding that has no use.
 */
feature: Feature | null, server: string, source_name: string, evidence: Evidence, verdict: Verdict, verdict_badge: Badge, 
/**
 * Of its worst finding.
 */
severity: Severity | null, has_gap: boolean, scope: Scope, 
/**
 * It needs one or has a plan. The other rows are only counted, unless all are asked for.
 */
needs_decision: boolean, filters: Array<RowFilter>, 
/**
 * Short marks, such as "Sampling", "Seen in traffic" and "Example code".
 */
tags: Array<Badge>, 
/**
 * The one due first, where its generations have several. Its `covers` holds only this row's,
 * and its checklist is left out.
 */
plan: PlanView | null, 
/**
 * Says so when the plan covers only a part, or when a plan may belong here but is ambiguous.
 */
plan_warning: string | null, };

export type RowDetail = { row: Row, 
/**
 * Worst first.
 */
findings: Array<FindingView>, 
/**
 * One for each origin that reaches the use. Each id takes a plan of its own.
 */
generations: Array<GenerationView>, };

export type RowFilter = "gap" | "sampling" | "unplanned" | "unowned" | "overdue";

export type Scope = "production" | "example" | "test";

/**
 * What logs show of one step.
 */
export type Seen = { 
/**
 * Such as "ran in 3 calls".
 */
label: string, count: number, 
/**
 * One record that shows it.
 */
evidence: Evidence, };

export type Sequence = { 
/**
 * How often and when, such as "3 calls on 2026-12-01".
 */
title: string, 
/**
 * The client, and the first record.
 */
note: string, rounds: Array<Round>, };

export type ServerMention = { name: string, 
/**
 * The server that it was taken for, or why there is none.
 */
badge: Badge, has_code: boolean, is_linked: boolean, 
/**
 * When it was seen, and with which clients.
 */
detail: string | null, };

/**
 * Ordered so that `max` gives the worst.
 */
export type Severity = "low" | "medium" | "high" | "critical";

export type ShiftView = { rule: string, is_gap: boolean, severity_badge: Badge, sentence: string, };

/**
 * One meeting, or with no start the whole day.
 */
export type Sitting = { 
/**
 * None means every decision.
 */
ids: Array<string>, since: string | null, };

/**
 * One decision in front of the room.
 */
export type Slide = { item: AgendaItem, 
/**
 * One finding of each rule that its sentence does not tell of, worst first.
 */
findings: Array<Notice>, choices: Array<SlideChoice>, 
/**
 * Its server's other rows with the same verdict and rules, and no other plan.
 */
alike: Array<AlikeRow>, 
/**
 * What is on record. With nothing, it is blank and has the recommended replacement.
 */
record: MeetingRecord, known_owners: Array<string>, 
/**
 * Says so when its origins do not all share one plan.
 */
warning: string | null, };

export type SlideChoice = { replacement: Replacement, label: string, is_recommended: boolean, 
/**
 * Why it is recommended, or why not.
 */
reasons: string, payer: string, users_notice: string, };

export type SourceKind = "repository" | "log" | "settings" | "inventory";

export type SourceView = { key: string, kind: SourceKind, name: string, path: string, commit: string | null, branch: string | null, 
/**
 * Its path is that of a saved scan, and the code is elsewhere.
 */
is_saved_scan: boolean, 
/**
 * How its `offramp.yaml` stands. Only a repository has one.
 */
plan_file: PlanFileState | null, 
/**
 * RFC 3339.
 */
read_at: string, 
/**
 * What was read and found, in one sentence.
 */
summary: string, is_complete: boolean, notices: Array<Notice>, 
/**
 * The servers that its logs or settings name.
 */
servers: Array<ServerMention>, };

export type StageView = { title: string, sentence: string, items: Array<WorkItem>, };

/**
 * A statement as a person typed it.
 */
export type StatementForm = { target: Target, value: string, why: string, link: string | null, };

/**
 * Ordered so that `max` gives the one that most needs a look.
 */
export type StatementStanding = "in_force" | "loose" | "changed" | "contradicted";

export type StatementView = { 
/**
 * Takes `confirm` and `withdraw`.
 */
key: string, sentence: string, why: string, link: string | null, stated_by: string, 
/**
 * RFC 3339.
 */
stated_at: string, standing: StatementStanding, badge: Badge, 
/**
 * Why it needs another look.
 */
caution: string | null, 
/**
 * What the sources show against it.
 */
contrary: string | null, can_confirm: boolean, 
/**
 * The id of what it is about.
 */
about: string, };

/**
 * One stop on a path.
 */
export type Step = { kind: StepKind, label: string, evidence: Evidence, seen: Seen | null, };

export type StepKind = "origin" | "call" | "generation" | "nested_tool" | "executor";

/**
 * A file for people who do not have the app.
 */
export type TakeAway = { "of": "map", query: MapQuery, theme: Theme, } | { "of": "minutes", sitting: Sitting, } | { "of": "report", sitting: Sitting, };

export type TakeAwayFile = { text: string, file_name: string, };

export type Target = { kind: TargetKind, 
/**
 * The id of a use, a generation or a finding. For `read_only`, `server/tool` will do.
 */
id: string, 
/**
 * The question, the control or the code that is meant.
 */
name: string | null, };

export type TargetKind = "answer" | "control" | "correct" | "nested_tool" | "read_only" | "accept";

export type TaskView = { key: string, text: string, is_done: boolean, 
/**
 * A person added it, and can take it away.
 */
is_own: boolean, };

export type Theme = "light" | "dark";

export type Ticket = { key: string, title: string, owner: string | null, assignee: string | null, remove_by: string | null, replacement: string | null, link: string | null, 
/**
 * Such as "Open" or "Done, verified".
 */
state: string | null, 
/**
 * The worst of what is still there.
 */
verdict: string | null, severity: Severity | null, labels: Array<string>, parent: TicketParent | null, 
/**
 * It stands for no plan, and the other tickets go under it.
 */
is_parent: boolean, servers: Array<string>, origins: Array<string>, locations: Array<string>, ids: Array<string>, 
/**
 * They repeat the fields above, since some trackers drop those on import.
 */
sections: Array<TicketSection>, };

export type TicketBlock = { "kind": "paragraph", "content": Array<TicketSpan> } | { "kind": "bullets", "content": Array<Array<TicketSpan>> } | { "kind": "steps", "content": Array<Array<TicketSpan>> } | { "kind": "checklist", "content": Array<TicketTask> } | { "kind": "diagram", "content": string };

export type TicketParent = { "kind": "address", "text": string } | { "kind": "reference", "text": string } | { "kind": "new", "text": string };

export type TicketSection = { heading: string, blocks: Array<TicketBlock>, };

export type TicketSpan = { "kind": "label", text: string, } | { "kind": "text", text: string, } | { "kind": "code", text: string, } | { "kind": "place", text: string, address: string, } | { "kind": "link", text: string, } | { "kind": "reference", text: string, };

export type TicketTask = { is_done: boolean, line: Array<TicketSpan>, };

/**
 * Open plans by owner and date.
 */
export type Timeline = { 
/**
 * Today, the earliest removal and SDKs' own dates, in order.
 */
marks: Array<TimelineMark>, 
/**
 * The owner with the first date comes first, and plans with no owner last.
 */
lanes: Array<TimelineLane>, };

export type TimelineLane = { owner: string | null, 
/**
 * By date, and those with none last.
 */
plans: Array<TimelinePlan>, };

export type TimelineMark = { date: string, label: string, tone: Tone, is_today: boolean, };

export type TimelinePlan = { key: string, title: string, remove_by: string | null, due: Badge, flags: Array<PlanFlag>, };

/**
 * How alarming something is. Nothing unknown is ever `Neutral`, and no tone means "safe".
 */
export type Tone = "neutral" | "unknown" | "warning" | "danger";

/**
 * Ordered so that `max` gives the worst.
 */
export type Verdict = "no_action" | "migrate" | "do_not_adopt" | "hold";

/**
 * The change to try. With neither field, the recommended replacement.
 */
export type WhatIfForm = { replacement: string | null, 
/**
 * A nested tool to refuse. Blank, every one that is unoffered or not known to only read.
 */
restrict: string | null, };

export type WhatIfView = { title: string, summary: string, before: Badge, after: Badge, closes: Array<ShiftView>, stays: Array<ShiftView>, opens: Array<ShiftView>, 
/**
 * What the result takes for granted. Empty for a restriction.
 */
checklist: Array<string>, };

export type WorkItem = { row: string, server: string, name: string, verdict_badge: Badge, reason: string, 
/**
 * The label of the recommended replacement.
 */
recommended: string | null, };

/**
 * Where to start, across all servers.
 */
export type WorkOrder = { choke_points: Array<ChokePointView>, stages: Array<StageView>, 
/**
 * Says so when there is no choke point, or nothing to do.
 */
note: string | null, };
