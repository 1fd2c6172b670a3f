import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { desktopFor } from "./desktop.js";

/** Returns the command's answer, or its refusal. */
function invoke(page, ...call) {
  return page.driver.executeScript(
    (...args) =>
      Reflect.get(window, "__TAURI_INTERNALS__")
        .invoke(...args)
        .catch((why) => why),
    ...call,
  );
}

test("the page runs no inline script and has none of Tauri's own commands", async (t) => {
  const page = await (await desktopFor(t)).launch();

  const title = await page.driver.executeScript(() => {
    const script = document.createElement("script");
    script.textContent = "document.title = 'changed'";
    document.head.append(script);
    return document.title;
  });
  assert.equal(title, "Offramp");

  const answer = await invoke(page, "plugin:app|version");
  assert.match(answer, /not allowed/);
});

test("a line opens in the editor and at its commit, and nothing else opens", async (t) => {
  const desktop = await desktopFor(t);
  const [browser, code, kate] = ["xdg-open", "code", "kate"].map((it) => desktop.standIn(it));
  const folder = desktop.fixture("kennel");
  const commit = await desktop.commit(folder);
  const page = await desktop.launch(folder);
  const gets = (program, text) => page.until(text, async () => (await program()) === text);

  await page.openDecision("check_stay");
  await page.click("Open in editor");
  await gets(code, `--goto\n${folder}/stays.py:11`);
  await page.click("workspace.db");
  await page.find("#editor");
  await page.select("Kate", "Kate");
  await page.find("#editor option:first-child", "Kate");
  await page.click("Done");
  await page.press("e");
  await gets(kate, `--line\n11\n${folder}/stays.py`);

  assert.match((await invoke(page, "open_link", { address: `${folder}/stays.py` })).message, /web/);
  assert.equal(await browser(), "");
  await page.click(`At ${commit.slice(0, 7)}`);
  await gets(browser, `https://github.com/kennel-team/kennel/blob/${commit}/stays.py#L11`);
});

test("workspaces are made, backed up and opened, and the window comes back as it was", async (t) => {
  const desktop = await desktopFor(t);
  const [backup, fresh] = ["backup.db", "fresh.db"].map((it) => join(desktop.home, it));
  let page = await desktop.launch(desktop.fixture("kennel"));
  await page.find(".rows");

  await page.click("workspace.db");
  await page.click("Back up…");
  await desktop.answerDialog("Back up the workspace", backup);
  await page.find("output", backup);
  await page.click("New…");
  await desktop.answerDialog("New workspace", fresh);
  await page.find(".welcome");
  await page.click("fresh.db");
  await page.click("Open…");
  await desktop.answerDialog("Open a workspace", backup);
  await page.find(".rows li", "check_stay");

  const background = async () => (await page.find("body")).getCssValue("background-color");
  const light = await background();
  await page.click("Switch between light and dark");
  await page.until("the dark theme", async () => (await background()) !== light);
  await desktop.resize(1100, 640);
  await desktop.close();

  page = await desktop.launch();
  await page.find(".workspace-name", "backup.db");
  assert.notEqual(await background(), light);
  await desktop.hasSize(1100, 640);
});

test("a dialog keeps the keys until it closes, and then hands the focus back", async (t) => {
  const desktop = await desktopFor(t);
  const page = await desktop.launch();
  await page.click("Add a repository");
  await page.find("dialog input:focus");

  await (await page.find("button", "Close")).sendKeys(Key.TAB);
  await page.focusOn("Repository");
  await page.press(Key.SHIFT, Key.TAB);
  await page.focusOn("Close");
  await page.press("3");
  await page.driver.executeScript(() => document.querySelector("nav button").focus());
  await page.focusOn("Close");

  await page.press(Key.ESCAPE);
  await page.gone("dialog");
  await page.focusOn("Add a repository");
});
