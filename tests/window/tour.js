// Every action of the window that needs no native dialog, in an order that ends where it began.
// `shows` is a selector that matches once the action has worked.

const click = (name, selector, words, shows) => ({ name, selector, words, shows });
const button = (name, words, shows) => click(name, "button", words, shows);
const tab = (name, words, shows) => click(name, "[role=tab]", words, shows);
const go = (screen, shows) => click(screen, "nav button", screen, shows);
const key = (name, pressed, shows) => ({ name, key: pressed, shows });
const type = (name, selector, value, shows) => ({ name, selector, words: "", value, shows });
const close = (what) => button(`close ${what}`, "Close", "body:not(:has(dialog))");
const undo = (what) => click(`undo ${what}`, ".toast button", "Undo", ".toast p + [aria-label]");
/** The window does not offer these during a scan. */
const atRest = (...steps) => steps.map((step) => Object.assign(step, { needsRest: true }));

const list = [
  click("filter by a figure", ".figures button", "", ".figures [aria-pressed=true]"),
  click("clear the filter", ".figures button", "", ".figures:not(:has([aria-pressed=true]))"),
  type("search the list", ".search input", "depot-1", ".search:not(:has(kbd))"),
  type("clear the search", ".search input", "", ".search kbd"),
  type("sort by name", "[aria-label=Order]", "name", "[value=name]:checked"),
  type("sort by urgency", "[aria-label=Order]", "urgency", "[value=urgency]:checked"),
  click("list the servers", "[aria-label=Server]", "", "[value=depot-1]"),
  type("filter by server", "[aria-label=Server]", "depot-1", ".narrows"),
  type("any server", "[aria-label=Server]", "", ".toolbar:not(:has(.narrows))"),
  key("last row", "End", ".rows :focus"),
  key("first row", "Home", ".rows [data-index='0'] :focus"),
  click("tick every row", ".list-head input", "", ".list-head output"),
  button("plan every row", "Plan these", ".replacements .small"),
  close("the form for many"),
  button("clear the ticks", "Clear", ".column-heads"),
  tab("order of work", "Order of work", ".work li"),
  click("more work", ".work .more", "", ".work li > :nth-child(9)"),
  tab("the list", "List", ".rows li"),
];

const decision = [
  click("open a decision", ".rows button", "", "mark"),
  button("next decision", "Next decision", "mark"),
  click("select a step", ".step", "cancel_order", ".step-panel"),
  button("what can it reach", "reach?", ".map-aside"),
  tab("findings", "Findings", ".rule"),
  click("open evidence", ".finding .link", "server.py", "dialog mark"),
  close("the evidence"),
  tab("five questions", "Five questions", ".questions"),
  click("answer a question", ".ask", "", "dialog .radios"),
  click("choose an answer", ".radios label", "", "dialog :checked"),
  type("type a reason", ".field input", "The team says so.", "dialog"),
  button("save a statement", "Save statement", ".statement"),
  undo("a statement"),
  tab("controls", "Controls", ".controls"),
  tab("a decision's statements", "Statements", ".corrections"),
  tab("options", "Options", ".today-after svg"),
  click("try an option", ".tries label", "Server-owned", ".today-after svg"),
  key("open the plan form", "p", ".replacements .small"),
  type("type an owner", ".plan-fields input", "new-team", "dialog"),
  button("save a plan", "Save plan", "body:not(:has(dialog)) .plan-summary"),
  button("preview a ticket", "Ticket", "dialog .ticket"),
  close("the ticket"),
  undo("a plan"),
  tab("path", "Path", "mark"),
  button("back to the list", "All decisions", ".rows li"),
];

const map = [
  go("Map", ".picture svg"),
  click("explain a step", ".step", "authority gap", ".step-panel mark"),
  button("zoom in", "Zoom in", "[aria-label^='125%']"),
  button("fit the map", "fit the width", "[aria-label^='100%']"),
  click("unfold a server", ".fold", "", ".parts:not(:has(.fold))"),
  key("all servers", "w", ".map-head .switch"),
  button("by server", "By server", ".fold"),
  click("unfold the fleet", ".fold", "", ".parts > :nth-child(35)"),
  click("unfold it again", ".fold", "", ".parts > :nth-child(50)"),
  type("search the map", ".map-search input", "cancel", ".map-hits [role=option]"),
  click("go to a match", ".map-hits [role=option]", "", ".map-head:not(:has(.switch))"),
  key("the last map", "Backspace", ".map-head .switch"),
  key("the first map", "Backspace", ".map-head:not(:has(.switch))"),
];

export const openPlan = click("open a plan", ".plan-rows button", "", ".checklist li");
export const tickTask = click("tick a task", ".checklist input", "", ".toast");

const plans = [
  go("Plans", ".plan-rows li"),
  tab("the timeline", "Timeline", ".pin"),
  tab("what changed", "What changed", ".changes"),
  button("mark as reviewed", "Mark as reviewed", ".changes time"),
  tab("all statements", "Statements", ".statements .empty"),
  tab("history", "History", ".event"),
  tab("the table", "Table", ".plan-rows li"),
  button("export everything", "Export…", "dialog .ticket"),
  click("another format", ".formats label", "CSV", "dialog .preview"),
  close("the export"),
  openPlan,
  tickTask,
  button("mark as done", "Mark as done", ".lucide-rotate-ccw"),
  undo("marking"),
  button("delete a plan", "Delete this plan", ".plan-rows li"),
  undo("deleting"),
];

const sources = [
  go("Sources", ".source"),
  button("preview offramp.yaml", "Write the file…", ".preview pre"),
  close("the preview"),
  ...atRest(
    button("refresh one source", "Refresh depot-0", ".scan-result"),
    button("refresh all", "Refresh all", ".scan-result"),
    button("ask to remove a source", "Remove depot-0", "dialog"),
    close("the question"),
  ),
  button("open the add form", "Add a source", ".add-dialog"),
  close("the add form"),
  click("workspaces", ".workspace-name", "", ".workspaces"),
  close("the workspaces"),
  go("Decisions", ".rows li"),
];

const anywhere = [
  button("dark theme", "Switch between", "[data-theme=dark]"),
  button("light theme", "Switch between", "[data-theme=system]"),
  key("key help", "?", ".key-help"),
  close("the key help"),
  click("the palette", "[title='Find a command']", "", ".palette"),
  type("search the palette", ".palette input", "order", ".palette .badge"),
  click("close the palette", "[title=Close]", "", "body:not(:has(dialog))"),
];

const meeting = [
  button("start a meeting", "Meeting", ".agenda-item"),
  click("tick an agenda item", ".agenda-item input", "", ".agenda-item"),
  key("first slide", "ArrowRight", ".meeting .lanes"),
  key("next slide", "ArrowRight", ".meeting .lanes"),
  key("another replacement", "ArrowDown", ".slide-state > .muted"),
  type("type on a slide", "[name=invalid_owner]", "new-team", ".record"),
  button("record a decision", "Record", ".slide-state > :not(.muted)"),
  key("minutes", "m", ".minute"),
  key("leave the meeting", "Escape", ".rows li"),
];

export const tour = [list, decision, map, plans, sources, anywhere, meeting].flat();

export const stopScan = button("stop a scan", "Stop", ".scan-result");
