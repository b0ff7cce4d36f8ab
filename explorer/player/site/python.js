// Python as a page sees it. It runs in a worker, which can be ended whatever it is doing.
import { html } from "../dom.js";
/** @import { FromWorker, PythonSource, ToWorker } from "./types.js" */

const SECONDS = 10;
export const UNSERVED =
  "A browser cannot start Python from a file on your disk. Put the site on a web space, or run " +
  "“python -m http.server --bind 127.0.0.1” in its folder and open http://127.0.0.1:8000. " +
  "The lessons play without that.";

/** Its message is for the student, and `line` is of their code. */
export class PythonError extends Error {
  /** @param {string} message @param {number | null} line */
  constructor(message, line = null) {
    super(message);
    this.line = line;
  }
}

export class Python {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Promise<unknown> | null} */
  #loaded = null;
  /** @type {Promise<unknown>} Requests take turns. */
  #last = Promise.resolve();
  /** @type {(message: FromWorker) => void} */
  #hear = () => {};
  #source;
  #bar = html("progress", { max: 100, "aria-label": "Loading Python" });
  #doing = html("span");
  /** It shows while Python loads. */
  progress = html("p", { class: "loading", role: "status", hidden: "" }, this.#doing, this.#bar);

  /** @param {PythonSource} source */
  constructor(source) {
    this.#source = source;
  }

  /** The address of one of the site's shared files. @param {string} name */
  asset(name) {
    return new URL(`assets/${name}?v=${this.#source.stamp}`, location.href).href;
  }

  /** Starts loading early. If that fails, the next request tries again and reports the failure. */
  prepare() {
    this.#load().catch(() => {});
  }

  /**
   * @param {"exercise" | "playground"} page
   * @param {object} request
   * @param {(text: string) => void} [onPrint]
   * @returns {Promise<any>}
   */
  ask(page, request, onPrint) {
    const asked = this.#last.then(async () => {
      await this.#load();
      const late = `This was stopped after ${SECONDS} seconds. Is there a loop that never ends?`;
      const timer = setTimeout(() => this.stop(late), SECONDS * 1000);
      return this.#exchange({ page, request }, onPrint).finally(() => clearTimeout(timer));
    });
    this.#last = asked.catch(() => {});
    return asked;
  }

  /** Ends the worker. What it was doing fails with this message. @param {string} error */
  stop(error) {
    this.#worker?.terminate();
    this.#worker = this.#loaded = null;
    this.progress.hidden = true;
    this.#hear({ error, line: null });
  }

  #load() {
    if (this.#loaded) return this.#loaded;
    // Only a worker that starts from a blob is bound by the page's Content-Security-Policy.
    const start = [`import ${JSON.stringify(this.asset("worker.js"))};`];
    const address = URL.createObjectURL(new Blob(start, { type: "text/javascript" }));
    const worker = (this.#worker = new Worker(address, { type: "module" }));
    worker.onmessage = ({ data }) => worker === this.#worker && this.#hear(data);
    worker.onerror = ({ message }) =>
      worker === this.#worker && this.#hear({ failed: message ?? "its worker did not start" });
    this.#show(0);
    return (this.#loaded = this.#exchange({ source: this.#source })
      .then(() => (this.progress.hidden = true))
      .finally(() => URL.revokeObjectURL(address)));
  }

  /** @param {ToWorker} sent @param {(text: string) => void} [onPrint] */
  #exchange(sent, onPrint) {
    const failure =
      "source" in sent
        ? "Python could not be loaded. Check the connection, and try again."
        : "Python broke down, and starts afresh when you try again.";
    return new Promise((resolve, reject) => {
      this.#hear = (message) => {
        if ("percent" in message) this.#show(message.percent);
        else if ("printed" in message) onPrint?.(message.printed);
        else if ("reply" in message) resolve(message.reply);
        else if ("error" in message) reject(new PythonError(message.error, message.line));
        else this.stop(`${failure} (${message.failed})`);
      };
      this.#worker?.postMessage(sent);
    });
  }

  /** @param {number} percent */
  #show(percent) {
    const starting = percent >= 97;
    const doing = starting ? "Starting Python…" : "Loading Python…";
    if (this.#doing.textContent !== doing) this.#doing.textContent = doing;
    if (starting) this.#bar.removeAttribute("value");
    else this.#bar.value = percent;
    this.progress.hidden = false;
  }
}
