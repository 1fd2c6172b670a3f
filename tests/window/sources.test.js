import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { desktopFor } from "./desktop.js";
import { writeFleet } from "./fleet.js";

test("the example never mixes with the user's workspace", async (t) => {
  const desktop = await desktopFor(t);
  let page = await desktop.launch();

  await page.click("Open the example");
  await page.find("header", "Example workspace");
  await page.openDecision("Hold");
  await page.makePlan({ owner: "example-team" });
  await page.click("Leave the example");
  await page.find("h1", "Move your MCP servers off Sampling");
  await page.go("Plans");
  await page.find("h2", "No plans yet");

  // Adding from inside the example goes to the user's own workspace.
  await page.go("Decisions");
  await page.click("Open the example");
  await page.find(".rows li", "example-team");
  await page.add(desktop.fixture("kennel"));
  await page.gone("dialog");
  await page.find(".rows li", "check_stay");
  assert.deepEqual(await page.all(".example-mark"), []);
  assert.deepEqual(await page.all(".row-server"), ["kennel", "kennel"]);

  await page.click("workspace.db");
  await page.click("Open the example");
  await page.find(".rows li", "example-team");
  assert.ok(!(await page.all(".row-server")).includes("kennel"));

  page = await desktop.launch();
  await page.find(".rows li", "check_stay");
  assert.deepEqual(JSON.parse(await desktop.command("list", "plans", "--format", "json")), []);
});

test("a log is added by dialog, and its content stays out of the window", async (t) => {
  const desktop = await desktopFor(t);
  const page = await desktop.launch();

  await page.click("Add a source");
  await page.click("Log");
  await page.click("Choose files…");
  await desktop.answerDialog("Choose files", desktop.fixture("grooming.jsonl"));
  await page.gone("dialog");
  await page.openDecision("suggest_slot");
  await page.find(".step", "not in the log, unknown");
  await page.find(".arrow", "Seen in traffic");
  await page.find(".excerpt .note", "grooming.jsonl");
  assert.doesNotMatch(await page.text("body"), /Biscuit|Friday/);
});

test("a folder that is dropped on the window is added", async (t) => {
  const desktop = await desktopFor(t);
  const page = await desktop.launch();
  await desktop.drop(desktop.fixture("kennel"), async () => (await page.all(".drop-zone")).length);
  await page.find(".rows li", "check_stay");
  await page.gone(".drop-zone");
});

test("the window answers during a scan, and stopping it stores nothing", async (t) => {
  const desktop = await desktopFor(t);
  // Reading a pipe lasts until the test closes it.
  const log = join(desktop.home, "slow.jsonl");
  execFileSync("mkfifo", [log]);
  const page = await desktop.launch();
  await page.add(log, "Log");
  await page.find("progress");
  const pipe = await open(log, "w");
  await pipe.write(readFileSync(desktop.fixture("grooming.jsonl")));

  await page.click("Close");
  await page.go("Sources");
  await page.click("Stop");
  await page.find(".scan-progress", "Stopping");
  await pipe.close();

  await page.find(".scan-status output");
  await page.gone("progress");
  assert.deepEqual(JSON.parse(await desktop.command("list", "sources", "--format", "json")), []);
});

test("a refresh shows changed code, and removing a source keeps its plan", async (t) => {
  const desktop = await desktopFor(t);
  const server = join(desktop.fixture("kennel"), "server.py");
  const page = await desktop.launch();
  await page.add("~/kennel");
  await page.openDecision("write_postcard");
  await page.makePlan();

  writeFileSync(server, readFileSync(server, "utf8").replace("stays.cancel(", "stays.find("));
  await page.go("Sources");
  await page.click("Refresh kennel");
  await page.go("Decisions");
  await page.until("the gap to close", async () =>
    (await page.text(".rows li", "check_stay")).startsWith("Migrate"),
  );

  await page.go("Sources");
  await page.click("Remove kennel");
  await page.submit("Remove source");
  await page.find("h2", "No sources yet");
  await page.go("Plans");
  assert.match(await page.text(".plan-rows li", "kennel-team"), /not scanned/i);
});

test("a folder with nothing to decide says what was read and what was not", async (t) => {
  const desktop = await desktopFor(t);
  const folder = join(desktop.home, "half-written");
  mkdirSync(folder);
  const code =
    'from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("half")\n@mcp.tool()\ndef (:\n';
  writeFileSync(join(folder, "server.py"), code);
  const page = await desktop.launch(folder);

  await page.find("h2", "Nothing to decide in what was read");
  await page.click("See what was read");
  await page.find(".source .badge", "Incomplete");
  assert.match(await page.text(".source .note", "server.py"), /syntax/i);
});

test("many repositories, a saved scan and a described server become sources", async (t) => {
  const desktop = await desktopFor(t);
  writeFleet(join(desktop.home, "fleet"), 2);
  const saved = join(desktop.home, "scan.json");
  writeFileSync(
    saved,
    await desktop.command("scan", desktop.fixture("kennel"), "--format", "json"),
  );
  const page = await desktop.launch(saved);
  await page.find(".rows");
  await page.add("~/fleet", "Many repositories");
  await page.gone("dialog");

  await page.click("Add a source");
  await page.click("Describe a server");
  await page.click("Save and add");
  await page.find("[role=alert]", "The server has no name.");
  await page.fill("Server", "vendor-mail");
  await page.fill("Tool that samples", "sort_inbox");
  await page.fill("Nested tools", "read_mail、move_mail");
  await page.click("Save and add");
  await desktop.answerDialog("Save the inventory", join(desktop.home, "vendor.yaml"));
  await page.gone("dialog");
  await page.press("/", "vendor");
  await page.openDecision("sort_inbox");
  await page.find(".step", "move_mail");

  await page.go("Sources");
  await page.find(".source", "Saved scan");
  assert.deepEqual((await page.all(".source h2")).toSorted(), [
    "depot-0",
    "depot-1",
    "kennel",
    "vendor.yaml",
  ]);
});
