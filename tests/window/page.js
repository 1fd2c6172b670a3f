// The window as a user meets it: by the words on it. Every method waits for what it needs.

import { writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { By, error, Key } from "selenium-webdriver";

/** Long enough for a loaded machine. Only a failing test waits this long. */
export const patience = Number(process.env.PATIENCE ?? 60_000);

// Runs in the page. An open dialog hides what is behind it, as it does from the user.
function locate(selector, words) {
  const scope = document.querySelector("dialog[open]") ?? document;
  const candidates = [...scope.querySelectorAll(selector)].filter((element) => !element.disabled);
  const names = candidates.map((element) => (element.ariaLabel ?? element.textContent).trim());
  return candidates[names.indexOf(words)] ?? candidates.find((_, at) => names[at].includes(words));
}

export class Page {
  constructor(driver) {
    this.driver = driver;
  }

  /** Tries until the attempt returns something, and otherwise fails with what the window shows. */
  async until(goal, attempt) {
    const redrawn = [error.StaleElementReferenceError, error.ElementClickInterceptedError];
    const tolerant = () =>
      attempt().catch((cause) => {
        if (!redrawn.some((kind) => cause instanceof kind)) throw cause;
      });
    try {
      return await this.driver.wait(tolerant, patience, goal, 50);
    } catch (cause) {
      const shown = await this.driver.executeScript(() => document.body.innerText);
      throw new Error(`Waited for ${goal}. The window shows:\n${shown}`, { cause });
    }
  }

  #with(selector, words, action) {
    return this.until(`${selector} with “${words}”`, async () => {
      const element = await this.driver.executeScript(locate, selector, words);
      return element && { result: await action(element) };
    }).then(({ result }) => result);
  }

  find(selector, words = "") {
    return this.#with(selector, words, (element) => element);
  }

  text(selector, words = "") {
    return this.#with(selector, words, (element) => element.getProperty("textContent"));
  }

  click(words, selector = "button, label") {
    return this.#with(selector, words, (element) => element.click());
  }

  /** The texts that are there now. */
  all(selector) {
    return this.driver.executeScript(
      (query) => [...document.querySelectorAll(query)].map((each) => each.textContent),
      selector,
    );
  }

  gone(selector) {
    return this.until(`${selector} to go`, async () => (await this.all(selector)).length === 0);
  }

  async field(label) {
    const id = await this.#with("label", label, (element) => element.getAttribute("for"));
    return this.driver.findElement(By.id(id));
  }

  async fill(label, text) {
    const field = await this.field(label);
    // WebKit holds a modifier down until the end of the call.
    await field.sendKeys(Key.CONTROL, "a");
    await field.sendKeys(Key.BACK_SPACE, text);
  }

  async press(...keys) {
    await this.driver
      .switchTo()
      .activeElement()
      .sendKeys(...keys);
  }

  focusOn(words) {
    return this.find(":focus", words);
  }

  async screenshot(file) {
    await this.gone(".loading, [aria-busy=true]");
    await this.driver.executeAsyncScript((done) => {
      void document.fonts.ready.then(() =>
        requestAnimationFrame(() => requestAnimationFrame(done)),
      );
    });
    writeFileSync(file, await this.driver.takeScreenshot(), "base64");
  }

  /** Picks an option of the list with that name. */
  async select(name, words) {
    const list = await this.find("select", name);
    await this.driver.executeScript((select) => select.focus(), list);
    // WebKit's own menu takes no clicks from WebDriver.
    await this.driver.executeScript(
      (select, wanted) => {
        select.value = [...select.options].find((it) => it.text.includes(wanted)).value;
        select.dispatchEvent(new Event("change", { bubbles: true }));
      },
      list,
      words,
    );
  }

  /** Waits until exactly these texts are there. */
  lists(selector, expected) {
    return this.until(`${selector} to be ${expected.join(", ")}`, async () =>
      isDeepStrictEqual(await this.all(selector), expected),
    );
  }

  tab(words) {
    return this.click(words, "[role=tab]");
  }

  go(screen) {
    return this.click(screen, "nav button");
  }

  async add(path, kind = "Repository") {
    await this.click("Add a source");
    await this.click(kind);
    await this.fill(kind === "Log" ? "File or folder" : "Folder", path);
    await this.click("Add");
  }

  /** Returns once the screen has stopped moving, so that the next click lands where it is aimed. */
  async openDecision(words) {
    await this.click(words, ".rows button");
    await this.find(".step[aria-pressed=true]");
    await this.gone(".loading, [aria-busy=true]");
  }

  async fillPlan({ owner = "kennel-team", date = "2099-03-31", ticket = "" } = {}) {
    await this.find(".replacements .small");
    await this.fill("Owner", owner);
    await this.fill("Remove by", date);
    await this.fill("Ticket link", ticket);
    await this.click("", ".replacements label");
  }

  async makePlan(fields) {
    await this.click("Make a plan");
    await this.fillPlan(fields);
    await this.submit("Save plan");
  }

  /** Sends a dialog's form, and takes away the line that says so, which may cover a control. */
  async submit(verb) {
    await this.click(verb);
    await this.gone("dialog");
    await this.click("Dismiss", ".toast button");
  }
}
