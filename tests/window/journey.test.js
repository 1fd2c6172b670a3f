import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { desktopFor } from "./desktop.js";

const ticket = "https://tracker.example/KEN-7";

test("from a folder to a drawn gap, a plan that survives a restart, and a ticket", async (t) => {
  const desktop = await desktopFor(t);
  let page = await desktop.launch();

  await page.click("Add a repository");
  await page.click("Choose folders…");
  await desktop.answerDialog("Choose folders", `${desktop.fixture("kennel")}/`);
  await page.find(".rows");
  const [first, second, ...others] = await page.all(".rows li");
  assert.match(first, /^Hold.*check_stay.*No owner/);
  assert.match(second, /^Migrate.*write_postcard/);
  assert.deepEqual(others, []);

  await page.openDecision("check_stay");
  assert.match(await page.text("mark"), /^11.*UPDATE stays SET state/);
  await page.find(".excerpt figcaption", "stays.py:11");
  await page.click("create_message", ".step");
  await page.find("mark", "ctx.session.create_message(");

  await page.makePlan({ owner: "受付チーム", date: "2099-03-31", ticket });

  page = await desktop.launch();
  assert.match(await page.text(".rows li", "check_stay"), /受付チーム.*2099-03-31/);
  await page.go("Plans");
  await page.click("Export…");
  await page.find(".ticket", ticket);
  await page.click("As it is saved");
  for (const [format, name, marker] of [
    ["Markdown", "tickets.md", "# "],
    ["CSV", "tickets.csv", ","],
  ]) {
    await page.click(format);
    await page.find(".export-dialog .primary");
    const preview = await page.text(".preview pre");
    const file = join(desktop.home, name);
    await page.click("Save as…");
    await desktop.answerDialog("Save the export", file);
    await page.find("output", `Saved to ${file}`);

    const saved = readFileSync(file, "utf8");
    assert.equal(saved, preview);
    assert.ok(saved.split("\n")[0].includes(marker), saved);
    for (const fact of ["check_stay", "受付チーム", "2099-03-31", "stays.py:11"]) {
      assert.ok(saved.includes(fact), `${name} lacks ${fact}:\n${saved}`);
    }
  }

  const plans = JSON.parse(await desktop.command("list", "plans", "--format", "json"));
  assert.deepEqual(
    plans.map((plan) => plan.owner),
    ["受付チーム"],
  );
});
