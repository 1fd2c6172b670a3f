// Times the real window on a generated fleet, and prints the medians as JSON. Run by scripts/bench.

import { mkdirSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Key } from "selenium-webdriver";
import { Desktop } from "./desktop.js";
import { toolsInAServer, writeFleet } from "./fleet.js";
import { openPlan, stopScan, tickTask, tour } from "./tour.js";

const { values: options } = parseArgs({
  options: {
    programs: { type: "string", default: "target/release" },
    servers: { type: "string", default: "500" },
    runs: { type: "string", default: "3" },
  },
});
const [servers, runs] = [Number(options.servers), Number(options.runs)];
const plans = 40;
/** More than any machine reads in the time of the tours. */
const serversToScan = 1_000_000;
/** A person does not click again within the next few frames. */
const pause = 250;

// Runs in the page, whose every call to Rust is a fetch. A scan's own calls are not waited for.
function countCalls() {
  const { fetch } = window;
  window.openCalls = 0;
  window.fetch = (address, ...rest) => {
    if (/\/(add|refresh|scan_progress)$/.test(address)) return fetch(address, ...rest);
    window.openCalls++;
    return fetch(address, ...rest).finally(() => window.openCalls--);
  };
}

// Runs in the page. An action is answered when the next frame has been painted, and whole when its
// result is on the screen and nothing more is being asked.
async function perform({ selector, words, value, key, shows }) {
  // oxlint-disable-next-line unicorn/consistent-function-scoping -- the page gets only this function
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const scope = document.querySelector("dialog[open]") ?? document;
  const target = key
    ? document.body
    : [...scope.querySelectorAll(selector)].find((it) =>
        `${it.ariaLabel} ${it.textContent}`.includes(words),
      );
  const start = performance.now();
  if (key) {
    target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  } else if (value === undefined) {
    target.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
    target.click();
  } else {
    // React hides an assignment to `value` from its own listeners.
    Reflect.set(Object.getPrototypeOf(target), "value", value, target);
    target.dispatchEvent(new Event("change", { bubbles: true }));
  }
  await painted();
  const answered = performance.now() - start;
  const isWhole = () =>
    !window.openCalls &&
    !document.querySelector("[aria-busy=true]") &&
    document.querySelector(shows);
  while (!isWhole()) await painted();
  return { answered, whole: performance.now() - start };
}

async function time(page, step) {
  const times = await page.driver.executeScript(perform, step).catch((cause) => {
    throw new Error(`“${step.name}” got no answer.`, { cause });
  });
  await page.driver.sleep(pause);
  return times;
}

async function takeTour(page, steps) {
  const times = [];
  for (const step of steps) times.push(await time(page, step));
  return times;
}

const median = (numbers) => numbers.toSorted((one, other) => one - other)[numbers.length >> 1];

function action(name, duringScan, times) {
  const of = (field) => Math.round(median(times.map((it) => it[field])));
  return { name, during_scan: duringScan, answered_ms: of("answered"), whole_ms: of("whole") };
}

function medians(steps, duringScan, tours) {
  const timesOf = (index) => tours.map((times) => times[index]);
  return steps.map(({ name }, index) => action(name, duringScan, timesOf(index)));
}

async function fillWorkspace(desktop, fleet) {
  const folders = writeFleet(fleet, servers);
  await desktop.command("add", ...folders);
  const uses = JSON.parse(await desktop.command("list", "uses", "--format", "json"));
  for (let team = 0; team < plans; team++) {
    const ids = uses.filter((_, index) => index % (2 * plans) === team).map((use) => use.id);
    const date = `2027-${String((team % 12) + 1).padStart(2, "0")}-15`;
    const fields = ["--owner", `team-${team}`, "--remove-by", date, "--replacement", "host_owned"];
    await desktop.command("plan", "set", ...ids, ...fields);
  }
  return folders;
}

/** Reads the whole fleet as one repository, over and over, and stops before anything is stored. */
async function duringLongScan(desktop, page, fleet) {
  const links = join(desktop.home, "links");
  mkdirSync(links);
  for (let link = 0; link < serversToScan / servers; link++) {
    symlinkSync(fleet, join(links, String(link)));
  }
  await page.add(links, "Many repositories");
  await page.click("Close");
  const steps = tour.filter((step) => !step.needsRest);
  const tours = [];
  for (let run = 0; run < runs; run++) tours.push(await takeTour(page, steps));
  const stop = action(stopScan.name, true, [await time(page, stopScan)]);
  return [...medians(steps, true, tours), stop];
}

/** Saves change after change while every source is read again and stored, and keeps the slowest. */
async function whileScanIsStored(page, folders) {
  await page.go("Plans");
  await page.find(openPlan.selector);
  await time(page, openPlan);
  const slowest = [];
  for (let run = 0; run < runs; run++) {
    for (const folder of folders) utimesSync(join(folder, "server.py"), run, run);
    await page.press(Key.CONTROL, "r");
    const times = [];
    do times.push(await time(page, tickTask));
    while ((await page.all("progress")).length > 0);
    const worst = (field) => Math.max(...times.map((it) => it[field]));
    slowest.push({ answered: worst("answered"), whole: worst("whole") });
  }
  return action("slowest save, up to the end of a scan", true, slowest);
}

const desktop = await Desktop.start(options.programs);
try {
  const fleet = join(desktop.home, "fleet");
  const folders = await fillWorkspace(desktop, fleet);
  const [launches, tours] = [[], []];
  let page;
  for (let run = 0; run < runs; run++) {
    await desktop.quit();
    const start = performance.now();
    page = await desktop.launch();
    await page.find(".rows li");
    launches.push(performance.now() - start);
    await page.driver.executeScript(countCalls);
    tours.push(await takeTour(page, tour));
  }
  const result = {
    servers,
    tools: servers * toolsInAServer,
    launch_ms: Math.round(median(launches)),
    peak_mb: await desktop.peakMegabytes(),
    actions: [
      ...medians(tour, false, tours),
      ...(await duringLongScan(desktop, page, fleet)),
      await whileScanIsStored(page, folders),
    ],
  };
  console.log(JSON.stringify(result));
} finally {
  await desktop.stop();
}
