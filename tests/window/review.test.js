import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { desktopFor } from "./desktop.js";

test("a use is reviewed, its options are tried, and a statement outlasts a change", async (t) => {
  const desktop = await desktopFor(t);
  const server = join(desktop.fixture("kennel"), "server.py");
  const page = await desktop.launch(join(desktop.home, "kennel"));
  await page.openDecision("check_stay");

  await page.tab("Findings");
  await page.find(".facts", "cancel_stay");
  await page.click("stays.py:11", ".finding button");
  await page.find("mark", "UPDATE stays");
  await page.click("Done");
  await page.click("Accept", ".rule button");
  await (await page.find("input")).sendKeys("2099-01-31");
  await page.click("Save statement");
  await page.find(".field:has([aria-invalid=true])", "Why");
  await page.fill("Why", "Only staff can call it.");
  await page.submit("Save statement");
  await page.find(".finding .statement", "2099-01-31");

  await page.tab("Five questions");
  await page.click("Answer", ".questions button");
  await page.click("", ".radios label");
  await page.fill("Why", "Agreed in the review.");
  await page.submit("Save statement");
  await page.find(".questions .badge", "(stated)");
  assert.equal((await page.all(".questions .item")).length, 5);

  await page.tab("Controls");
  assert.match((await page.all(".controls h2")).join(), /host.*server/i);
  await page.click("Add evidence", ".controls button");
  await page.click("Evidenced");
  await page.fill("Why", "Our host asks first.");
  await page.submit("Save statement");
  await page.find(".controls .statement", "Our host asks first.");

  await page.tab("Options");
  const planThis = await page.find("button", "Plan this");
  const place = await planThis.getRect();
  await page.click("Refuse cancel_stay");
  await page.lists(".outcome .badge", ["Hold", "Migrate"]);
  await page.click("Server-owned", ".tries label");
  await page.lists(".outcome .badge", ["Hold", "Hold"]);
  await page.find(".shifts", "Stays open");
  assert.deepEqual(await planThis.getRect(), place);
  await page.click("Plan this");
  await page.find(".replacements label:has(:checked)", "Server-owned");
  await page.submit("Save plan");

  await page.tab("Statements");
  await page.click("Correct cancel_stay", ".corrections button");
  await page.click("It writes nothing");
  await page.fill("Why", "The database is a copy.");
  await page.submit("Save statement");
  await page.find(".decision-marks .badge", "Migrate");

  const code = readFileSync(server, "utf8");
  writeFileSync(server, code.replace("stays.cancel(", "stays.connection.execute('DROP TABLE a', "));
  await page.go("Sources");
  await page.click("Refresh all");
  await page.find(".scan-status output");
  await page.go("Plans");
  await page.tab("Statements");
  await page.find(".statement:has(.toned)", "The database is a copy.");
  await page.go("Decisions");
  assert.match(await page.text(".rows li", "check_stay"), /^Hold/);
});

test("each caller of a shared helper takes a plan of its own", async (t) => {
  const desktop = await desktopFor(t);
  const page = await desktop.launch(desktop.fixture("newsletter"));
  await page.openDecision("draft_");

  for (const caller of ["draft_body", "draft_subject"]) {
    await page.select("Caller", caller);
    await page.makePlan({ owner: `${caller}-team` });
  }

  await page.go("Plans");
  await page.find(".plan-rows li");
  const plans = await page.all(".plan-rows li");
  assert.deepEqual(plans.map((plan) => plan.match(/draft_[a-z]+?(?:dy|ct)/g).join()).toSorted(), [
    "draft_body,draft_body",
    "draft_subject,draft_subject",
  ]);
});
