// A virtual display, a home folder and a WebDriver server that belong to one test alone.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";
import { Builder } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { Page, patience } from "./page.js";

const root = resolve(import.meta.dirname, "../..");
const run = promisify(execFile);

export class Desktop {
  home = realpathSync(mkdtempSync(join(tmpdir(), "offramp-")));
  environment = {
    PATH: `${this.home}/bin:${process.env.PATH}`,
    HOME: this.home,
    LANG: "C.UTF-8",
    GSETTINGS_BACKEND: "memory",
    NO_AT_BRIDGE: "1",
    TAURI_WEBVIEW_AUTOMATION: "true",
  };
  #processes = [];
  #binaries;
  #address;
  #page;

  static async start(programs = join(process.env.CARGO_TARGET_DIR ?? "target", "debug")) {
    const desktop = new Desktop();
    desktop.#binaries = resolve(root, programs);
    try {
      await desktop.#startServers();
    } catch (error) {
      await desktop.stop();
      throw error;
    }
    return desktop;
  }

  async #startServers() {
    const screen = ["-screen", "0", "1920x1080x24"];
    const display = this.#spawn("Xvfb", ["-displayfd", "1", "-noreset", ...screen]);
    const [number] = await once(display.stdout, "data", { signal: AbortSignal.timeout(patience) });
    this.environment.DISPLAY = `:${String(number).trim()}`;

    const port = await findFreePort("127.0.0.1");
    this.#spawn("WebKitWebDriver", ["--host=127.0.0.1", `--port=${port}`]).stdout.resume();
    this.#address = `http://127.0.0.1:${port}`;
    await waitForServer(this.#address, patience);
  }

  #spawn(program, parameters) {
    const options = { env: this.environment, stdio: ["ignore", "pipe", "ignore"] };
    const child = spawn(program, parameters, options);
    // The pipe closes once the app and WebKit's helpers, which inherit it, have ended too.
    this.#processes.unshift({ child, exited: once(child, "close") });
    return child;
  }

  /** Starts the real binary, after closing the window of an earlier launch. */
  async launch(...args) {
    await this.quit();
    const binary = join(this.#binaries, "offramp-desktop");
    const driver = await new Builder()
      .usingServer(this.#address)
      .disableEnvironmentOverrides()
      .withCapabilities({ browserName: "wry", "webkitgtk:browserOptions": { binary, args } })
      .build();
    this.#page = new Page(driver);
    await this.#page.find("main");
    return this.#page;
  }

  async quit() {
    const page = this.#page;
    this.#page = undefined;
    // The window may have been closed already.
    await page?.driver.quit().catch(() => {});
  }

  async stop() {
    await this.quit();
    for (const { child } of this.#processes) child.kill();
    await Promise.allSettled(this.#processes.map(({ exited }) => exited));
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Copies a fixture into the home folder, where a test may change it. */
  fixture(name) {
    const path = join(this.home, name);
    cpSync(join(import.meta.dirname, "fixtures", name), path, { recursive: true });
    return path;
  }

  /** Makes a folder a repository with a remote, or commits what has changed in it. */
  async commit(folder) {
    const author = ["-c", "user.name=kennel-team", "-c", "user.email=team@kennel.example"];
    const git = (...args) =>
      run("git", [...author, ...args], { cwd: folder, env: this.environment });
    await git("init", "--initial-branch=main");
    await git("config", "remote.origin.url", `https://github.com/kennel-team/${basename(folder)}`);
    await git("add", ".");
    await git("commit", "--message=Change");
    return (await git("rev-parse", "HEAD")).stdout.trim();
  }

  /** Runs the `offramp` command, which shares the window's workspace. */
  async command(...args) {
    const options = { env: this.environment, maxBuffer: Infinity };
    return (await run(join(this.#binaries, "offramp"), args, options)).stdout;
  }

  /** Puts a program on the PATH that only notes its arguments. Returns a way to read them. */
  standIn(program) {
    const notes = join(this.home, `${program}.txt`);
    mkdirSync(join(this.home, "bin"), { recursive: true });
    writeFileSync(notes, "");
    const script = `#!/bin/sh\nprintf '%s\\n' "$@" > ${notes}\n`;
    writeFileSync(join(this.home, "bin", program), script, { mode: 0o755 });
    return async () => readFileSync(notes, "utf8").trim();
  }

  async #xdotool(...args) {
    const options = { env: this.environment, timeout: patience };
    try {
      return (await run("xdotool", args.map(String), options)).stdout.trim();
    } catch (error) {
      // A search fails when some window closes while it walks the tree.
      if (args[0] !== "search" || !error.stderr?.includes("BadWindow")) throw error;
      return this.#xdotool(...args);
    }
  }

  #window(title) {
    return this.#xdotool("search", "--sync", "--onlyvisible", "--name", `^${title}$`);
  }

  /** Quits as a user does, which lets the window save its state. */
  async close() {
    const window = await this.#window("Offramp");
    await this.#xdotool("windowfocus", "--sync", window, "key", "ctrl+q");
    await this.#page.driver.wait(() => this.#isGone(window), patience);
  }

  async #processId() {
    return Number(await this.#xdotool("getwindowpid", await this.#window("Offramp")));
  }

  /** Ends the window's process with no chance to tidy up. */
  async kill() {
    process.kill(await this.#processId(), "SIGKILL");
  }

  /** The sum of the most memory that the window and each of WebKit's helpers have held. */
  async peakMegabytes() {
    const own = await this.#processId();
    const helpers = readFileSync(`/proc/${own}/task/${own}/children`, "utf8").match(/\d+/g);
    const peaks = [own, ...helpers].map(
      (id) => readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1],
    );
    return Math.round(peaks.reduce((sum, kilobytes) => sum + Number(kilobytes), 0) / 1024);
  }

  /** Only a window manager can make a window full screen. It takes over the windows that exist. */
  async startWindowManager() {
    this.#spawn("openbox", []).stdout.resume();
    const isRunning = () => this.#xdotool("get_desktop").catch(() => false);
    await this.#page.driver.wait(isRunning, patience);
  }

  /** Drags a path from another program's window, and lets go of it once `isOver` holds. */
  async drop(path, isOver) {
    const program = join(this.home, "drag-source");
    const flags = await run("pkg-config", ["--cflags", "--libs", "gtk+-3.0"]);
    const source = this.fixture("drag-source.c");
    await run("cc", [source, "-o", program, ...flags.stdout.trim().split(" ")]);
    this.#spawn(program, [path]).stdout.resume();
    const from = await this.#window("Drag source");
    await this.#xdotool("windowmove", "--sync", from, 1700, 0);
    await this.#xdotool("mousemove", "--window", from, 20, 20, "mousedown", 1);
    const to = await this.#window("Offramp");
    let steps = 0;
    // GTK begins a drag on one motion, and looks for a target on a later one.
    const move = async () => {
      await this.#xdotool("mousemove", "--window", to, 300 + (steps++ % 100), 300);
      return isOver();
    };
    await this.#page.driver.wait(move, patience, "the drag does not arrive", 100);
    await this.#xdotool("mouseup", 1);
  }

  async resize(width, height) {
    const window = await this.#window("Offramp");
    await this.#xdotool("windowmove", window, 0, 0, "windowsize", window, width, height);
    await this.hasSize(width, height);
  }

  async hasSize(width, height) {
    const { driver } = this.#page;
    const size = () => driver.executeScript("return `${innerWidth}x${innerHeight}`");
    await driver.wait(async () => (await size()) === `${width}x${height}`, patience);
  }

  /** Types a path into one of GTK's own file dialogs, which WebDriver cannot reach. */
  async answerDialog(title, path) {
    const dialog = await this.#window(title);
    // Or a Return that comes as the dialog closes would press the button that opened it.
    await this.#page.driver.executeScript(() => document.activeElement.blur());
    await this.#xdotool("windowfocus", "--sync", dialog, "key", "ctrl+l", "ctrl+a");
    await this.#xdotool("type", path);
    // GTK ignores Return until it has checked the typed path, and gives no sign of when that is.
    const accept = async () => {
      if (await this.#isGone(dialog)) return true;
      await this.#xdotool("key", "Return");
      return false;
    };
    await this.#page.driver.wait(accept, patience, `“${title}” stays open`, 500);
    // With no window manager, nothing hands the focus back.
    await this.#xdotool("windowfocus", "--sync", await this.#window("Offramp"));
  }

  async #isGone(window) {
    const visible = await this.#xdotool("search", "--onlyvisible", "--name", "");
    return !visible.split("\n").includes(window);
  }
}

/** A desktop that is taken down when the test ends. */
export async function desktopFor(test) {
  const desktop = await Desktop.start();
  test.after(() => desktop.stop());
  return desktop;
}
