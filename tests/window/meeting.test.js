import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { desktopFor } from "./desktop.js";
import { writeFleet } from "./fleet.js";

async function startMeeting(t) {
  const desktop = await desktopFor(t);
  await desktop.command("add", desktop.fixture("kennel"), desktop.fixture("newsletter"));
  const page = await desktop.launch();
  await page.find("main", "check_stay");
  await page.press("m");
  await page.find(".agenda-item", "check_stay");
  const plans = async () => JSON.parse(await desktop.command("list", "plans", "--format", "json"));
  return { desktop, page, plans };
}

/** Each key goes to whatever has the focus by then. */
async function type(page, ...keys) {
  for (const key of keys) await page.press(key);
}

test("a whole meeting, from the agenda to minutes and tickets, by keyboard alone", async (t) => {
  const { desktop, page, plans } = await startMeeting(t);
  await type(page, Key.ARROW_DOWN, Key.ARROW_DOWN, Key.ARROW_DOWN, Key.SPACE);
  await page.find("button", "Start with 2 decisions");

  await page.press(Key.ARROW_RIGHT);
  await page.focusOn("check_stay is declared read-only");
  await page.find(".lanes text", "After: Agent workflow");
  await page.find(".lanes text", "It closes the gap.");
  await type(page, Key.ARROW_DOWN, Key.ARROW_DOWN);
  await page.find(".lanes text", "After: Server-owned");
  await page.find(".lanes text", "It leaves the gap open.");

  await type(page, Key.ENTER, "kennel-team", Key.TAB, "2099-02-30", Key.ENTER);
  await page.find("[role=alert]", "2099-02-30");
  await page.find("[name=invalid_date]:focus");
  assert.deepEqual(await plans(), []);
  await type(page, Key.BACK_SPACE, Key.BACK_SPACE, "28", Key.ENTER);
  await page.find(".slide-state", "Decided: Server-owned · kennel-team · by 2099-02-28");

  await page.press(Key.ARROW_RIGHT);
  await page.find("output", "2 of 2");
  await page.find("h1:focus");
  await type(page, Key.ENTER, Key.TAB, Key.TAB, "Does anyone read these?", Key.ENTER);
  await page.find(".slide-state", "Left open");

  await page.press(Key.ARROW_RIGHT);
  await page.focusOn("1 decided and 1 left open.");
  const file = join(desktop.home, "minutes.md");
  await page.press("s");
  await desktop.answerDialog("Save", file);
  await page.find(".toast", file);
  assert.match(
    readFileSync(file, "utf8"),
    /kennel-team[^]+leaves the gap open[^]+Does anyone read these\?/,
  );

  await page.press("t");
  await page.find("dialog .ticket", "kennel-team");
  await page.press(Key.ESCAPE);
  await page.gone("dialog");
  await page.press(Key.ESCAPE);
  await page.gone(".meeting");
  const stored = (await plans()).map((plan) => [plan.owner, plan.open_questions]);
  assert.deepEqual(stored, [
    ["kennel-team", null],
    [null, "Does anyone read these?"],
  ]);
});

test("what was typed outlasts a turn of the slide, and is not dropped unasked", async (t) => {
  const { page, plans } = await startMeeting(t);
  await page.press(Key.ARROW_RIGHT);
  await page.focusOn("check_stay");
  await type(page, Key.ENTER, "kennel-team", Key.ESCAPE, "m");
  await page.find(".minute", "What was typed is not recorded.");
  await page.press(Key.ESCAPE);
  await page.click("Keep it");
  await page.click("check_stay", ".minute");
  assert.equal(await (await page.field("Owner")).getProperty("value"), "kennel-team");
  assert.deepEqual(await plans(), []);
});

test("a meeting fills the screen, and gives the window its size back", async (t) => {
  const desktop = await desktopFor(t);
  const page = await desktop.launch(desktop.fixture("kennel"));
  await desktop.startWindowManager();
  await page.click("Meeting");
  await desktop.hasSize(1920, 1080);
  await page.press(Key.ESCAPE);
  await desktop.hasSize(1280, 720);
});

test("a second meeting has minutes of its own, unless it takes the first up", async (t) => {
  const { page } = await startMeeting(t);
  await page.press(Key.ARROW_RIGHT);
  await page.focusOn("check_stay");
  await type(page, Key.ENTER, "kennel-team", Key.ENTER);
  await page.find(".slide-state", "Decided:");
  await page.press(Key.ESCAPE);

  await page.click("Meeting");
  await page.click("check_stay", ".agenda-item");
  await page.press("m");
  await page.focusOn("2 not decided and 1 decided earlier.");
  await page.press("a");
  await page.click("Take up the meeting of");
  await page.press("m");
  await page.focusOn("1 decided and 2 not decided.");
});

test("one slide decides the similar rows that the room leaves ticked", async (t) => {
  const desktop = await desktopFor(t);
  await desktop.command("add", writeFleet(desktop.home, 2)[1]);
  const page = await desktop.launch();
  await page.click("Meeting");
  await page.click("Start with 4 decisions");
  await page.click("3 similar");
  await page.click("summarise_23", "dialog label");
  await page.click("Include 2 rows");
  await page.fill("Owner", "depot-team");
  await page.click("Record for 3");
  await page.find(".slide-state", "Decided:");
  await page.press("m");
  await page.focusOn("3 decided and 1 not decided.");
  const plans = JSON.parse(await desktop.command("list", "plans", "--format", "json"));
  assert.deepEqual(
    plans.map((plan) => plan.covers.length),
    [3],
  );
});
