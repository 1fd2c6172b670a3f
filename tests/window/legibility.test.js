import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { Key } from "selenium-webdriver";
import { desktopFor } from "./desktop.js";
import { writeFleet } from "./fleet.js";

// Runs in the page.
async function audit() {
  const rules = {
    runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
    resultTypes: ["violations"],
  };
  const frames = document.querySelectorAll("html, main, .top-bar, .card, .dialog-body, .toolbar");
  const spills = [...frames]
    .filter((frame) => frame.scrollWidth > frame.clientWidth + 1)
    .map((frame) => `spills sideways: ${frame.tagName}.${frame.className}`);
  const { violations } = await window.axe.run(document, rules);
  const broken = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  return [...spills, ...broken];
}

for (const [theme, width, height] of [
  ["light", 1280, 720],
  ["dark", 960, 600],
]) {
  test(`every screen fits ${width}x${height} and meets WCAG AA in the ${theme} theme`, async (t) => {
    const desktop = await desktopFor(t);
    const page = await desktop.launch();
    await desktop.resize(width, height);
    await page.driver.executeScript(axe.source);
    if (theme === "dark") await page.click("Switch between light and dark");

    const faults = [];
    async function check(screen, selector) {
      await page.find(selector);
      await page.gone(".loading");
      if (process.env.SCREENSHOTS) {
        await page.screenshot(join(process.env.SCREENSHOTS, `${screen}-${theme}.png`));
      }
      for (const fault of await page.driver.executeScript(audit))
        faults.push(`${screen}: ${fault}`);
    }
    async function checkTabs(...tabs) {
      for (const [tab, selector] of tabs) {
        await page.tab(tab);
        await check(tab.toLowerCase().replaceAll(" ", "-"), selector);
      }
    }
    async function checkDialog(name, selector) {
      await check(name, selector);
      await page.click("Close");
    }

    await check("welcome", ".welcome");
    await page.add("~/nowhere");
    await check("add", "[role=alert]");
    await page.click("Describe a server");
    await checkDialog("inventory", ".declared-call");
    await page.click("workspace.db");
    await checkDialog("workspace", ".workspaces");
    const planFile = join(desktop.fixture("odd-names"), "offramp.yaml");
    desktop.fixture("kennel");
    await page.add("~", "Many repositories");
    await page.gone("dialog");
    await page.click("Dismiss");

    await page.openDecision("check_stay");
    await check("gap", "mark");
    await checkTabs(
      ["Findings", ".rule"],
      ["Five questions", ".questions"],
      ["Controls", ".controls"],
      ["Options", ".shifts"],
    );
    await page.tab("Statements");
    await page.click("Correct", ".corrections button");
    await page.click("It can destroy data");
    await page.fill("Why", "取り消された予約は元に戻せません。");
    await check("statement-form", ".radios");
    await page.click("Save statement");
    await check("statements", ".statement");
    await page.click("Make a plan");
    await page.fillPlan({ date: "2027-02-30" });
    await page.click("Save plan");
    await checkDialog("plan-form", "[role=alert]");

    await page.go("Decisions");
    await page.openDecision("未払い");
    await page.makePlan({ owner: "経理部・東日本支社・基盤システム移行チーム" });
    await check("long-names", "mark");
    await page.click("Ticket");
    await checkDialog("ticket", ".ticket");
    await page.click("", ".plan-summary");
    await check("plan", ".event");

    await page.go("Decisions");
    await page.click("Tick check_stay", "input");
    await check("decisions", ".rows li");
    await checkTabs(["Order of work", ".work li"]);
    await page.press(Key.CONTROL, "k");
    await page.press("a");
    await check("palette", "[role=option]");
    await page.press(Key.ESCAPE);
    await page.go("Plans");
    await check("plans", ".plan-rows li");
    await checkTabs(["Timeline", ".pin"], ["What changed", ".changes"], ["History", ".event"]);
    await page.tab("Statements");
    await check("all-statements", ".statement");
    await page.press("?");
    await checkDialog("keys", "dl");
    await page.go("Map");
    await check("map", ".step");
    await page.click("All servers");
    await page.find("h1", "All servers");
    await check("fleet", ".step");
    await page.go("Sources");
    await check("sources", ".source");
    await page.click("Remove kennel");
    await checkDialog("remove", ".destructive");
    await page.press("/", "odd-names");
    await page.click("Write the file…");
    await check("plan-file", ".preview pre");
    await page.submit("Write the file");
    await desktop.command("plan", "set", "plan-1", "--owner", "workspace-team");
    writeFileSync(planFile, readFileSync(planFile, "utf8").replace("経理部", "総務部"));
    await desktop.command("add", ...writeFleet(desktop.home, 1));
    await page.click("Refresh all");
    await page.click("Choose…");
    await checkDialog("conflict", ".conflict");
    await page.go("Decisions");
    await page.click("Meeting");
    await check("agenda", ".agenda-item");
    await page.press(Key.ARROW_RIGHT);
    await check("slide", ".meeting .lanes");
    await page.click("Leave the meeting");
    await page.tab("List");
    await page.press("/", "summarise");
    await page.click("Meeting");
    await page.click("Start with");
    await page.click("similar");
    await checkDialog("similar", ".check");
    await page.press("m");
    await check("minutes", ".meeting:not(:has(.lanes))");
    assert.deepEqual(faults, []);
  });
}
