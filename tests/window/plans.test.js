import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { desktopFor } from "./desktop.js";
import { writeFleet } from "./fleet.js";

const ticket = "https://tracker.example/KEN-7";

function rewrite(file, change) {
  writeFileSync(file, change(readFileSync(file, "utf8")));
}

test("a plan is made, filed, worked off, deleted, brought back and verified", async (t) => {
  const desktop = await desktopFor(t);
  const browser = desktop.standIn("xdg-open");
  const folder = desktop.fixture("kennel");
  writeFileSync(join(folder, "CODEOWNERS"), "*.py @kennel/post-room\n");
  await desktop.commit(folder);
  const page = await desktop.launch(folder);

  await page.openDecision("write_postcard");
  await page.click("Make a plan");
  await page.fillPlan({ ticket });
  await page.find(".suggestion", "CODEOWNERS:1: *.py @kennel/post-room");
  await page.click("Use @kennel/post-room");
  await page.submit("Save plan");

  await page.go("Plans");
  await page.tab("What changed");
  await page.click("Mark as reviewed");
  await page.find(".changes", "The last review was on");
  await page.tab("Timeline");
  await page.find(".mark-label", "2027-07-28");
  await page.find(".timeline-lane:has(.pin)", "@kennel/post-room");
  await page.click("2099-03-31", ".pin");

  await page.click(ticket);
  await page.until("the ticket", async () => (await browser()) === ticket);
  await page.click("Ticket", ".page-head button");
  await page.click("Copy");
  await page.find("output", "Copied");
  await page.click("New GitHub issue");
  await page.click("Open in the browser");
  await page.find("output", "Opened");
  await page.until("a new issue", async () =>
    /^https:\/\/github.com\/kennel-team\/kennel\/issues\/new\?title=.*write_postcard/.test(
      await browser(),
    ),
  );
  await page.click("Close");
  const task = await page.find("input", "A task of your own");
  await task.sendKeys(Key.CONTROL, "v");
  await page.until("the ticket to be pasted", async () =>
    /write_postcard.*post-room/.test(await task.getProperty("value")),
  );
  await task.sendKeys(Key.CONTROL, "a");
  await task.sendKeys("Tell the front desk", Key.ENTER);
  await page.click("Dismiss", ".toast button");
  await page.click("Tell the front desk", ".check");
  await page.find(".checklist", "1 of");

  await page.click("Mark as done");
  await page.find(".page-head .badge[data-tone=danger]");
  await page.click("Delete this plan");
  await page.find("h2", "No open plans");
  await page.tab("History");
  await page.click("Undo change", ".history button");
  await page.find(".event", "undone");

  rewrite(join(folder, "server.py"), (code) => code.slice(0, code.indexOf("@mcp.tool()")));
  await desktop.commit(folder);
  await page.press(Key.CONTROL, "r");
  await page.find(".scan-status output");
  await page.tab("What changed");
  assert.match(await page.text(".changes .line-item", "write_postcard"), /^Removed/);
  await page.tab("Table");
  assert.match(await page.text(".plan-rows li"), /verified/i);
});

test("offramp.yaml is written when asked, and a conflict is the user's to settle", async (t) => {
  const desktop = await desktopFor(t);
  const file = join(desktop.fixture("kennel"), "offramp.yaml");
  const page = await desktop.launch(join(desktop.home, "kennel"));
  await page.openDecision("write_postcard");
  await page.makePlan({ owner: "first-team" });

  await page.go("Sources");
  await page.click("Write the file…");
  const preview = await page.text(".preview pre");
  assert.ok(!existsSync(file));
  await page.submit("Write the file");
  assert.equal(readFileSync(file, "utf8"), preview);

  await desktop.command("plan", "set", "plan-1", "--owner", "workspace-team");
  rewrite(file, (text) => text.replace("first-team", "file-team"));
  await page.click("Refresh all");
  await page.click("Choose…");
  assert.match(await page.text(".conflict"), /file-team.*workspace-team/);
  await page.submit("Take the file's");
  await page.go("Plans");
  await page.find(".plan-rows li", "file-team");
});

test("the window and the command share a workspace, and a killed window loses no plan", async (t) => {
  const desktop = await desktopFor(t);
  const page = await desktop.launch(desktop.fixture("kennel"));
  await page.openDecision("write_postcard");

  await desktop.command("plan", "set", "kennel/check_stay/sampling", "--owner", "command-team");
  await page.makePlan({ owner: "window-team" });
  await page.go("Plans");
  await page.find(".plan-rows li", "command-team");
  await desktop.kill();

  const plans = JSON.parse(await desktop.command("list", "plans", "--format", "json"));
  assert.deepEqual(plans.map((plan) => plan.owner).toSorted(), ["command-team", "window-team"]);
});

test("a long export is previewed in part and saved whole", async (t) => {
  const desktop = await desktopFor(t);
  await desktop.command("add", ...writeFleet(desktop.home, 2));
  const page = await desktop.launch();
  await page.click("Tick every row", "input");
  await page.click("Plan these");
  await page.fillPlan();
  await page.submit("Save plan");

  await page.go("Plans");
  await page.click("Export…");
  await page.find(".dialog-head", "Export 8 tickets");
  await page.click("As it is saved");
  await page.find(".preview p", "The preview ends here");
  const start = await page.text(".preview pre");
  const file = join(desktop.home, "tickets.md");
  await page.click("Save as…");
  await desktop.answerDialog("Save the export", file);
  await page.find("output", "Saved");

  const saved = readFileSync(file, "utf8");
  assert.ok(saved.startsWith(start) && saved.length > start.length);
  assert.equal(saved, await desktop.command("export", "markdown"));
});
