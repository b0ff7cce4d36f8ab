import { button, html } from "./dom.js";
import { loosen, tighten } from "./fitting.js";
import { marked, rich, setPicture } from "./text.js";
import { Player } from "./player.js";
import { settings } from "./settings.js";
/** @import { Lesson, LessonHost, Variant } from "./types.js" */

/** A lesson's slides, each a player under a banner. A clicker's two keys lead through all of it. */
export class LessonPlayer {
  /** @type {Player | null} */
  #player = null;
  #slide = 0;
  #variant = 0;
  /** @type {number | null} */
  #answered = null;
  #revealed = false;
  /** Once another lesson has been asked for, a second press would skip that one. */
  #leaving = false;
  #banner = html("section", { class: "lesson", "aria-label": "Lesson" });
  #fitting = new ResizeObserver(() => this.#fit());

  /** @param {HTMLElement} root @param {Lesson} lesson @param {LessonHost} host */
  constructor(root, lesson, host) {
    this.root = root;
    this.lesson = lesson;
    this.host = host;
    const [first, last] = host.range ?? [1, lesson.slides.length];
    this.first = first - 1;
    this.last = last - 1;
    this.#fitting.observe(root);
    this.toStart();
  }

  /** Goes to where it opens. */
  toStart() {
    const { slide, step } = this.host;
    this.#go(Math.min(Math.max((slide ?? 1) - 1, this.first), this.last), 0);
    if (typeof step === "number") this.toStep(step);
  }

  toEnd() {
    this.#go(this.last, this.lesson.slides[this.last].variants.length - 1, true);
  }

  /** Within the slide. @param {number} step */
  toStep(step) {
    this.#player?.toStep(step);
  }

  destroy() {
    this.#fitting.disconnect();
    this.#player?.destroy();
    settings.hidden = new Set();
  }

  get #current() {
    return this.lesson.slides[this.#slide];
  }

  /** @param {number} slide @param {number} variant @param {boolean} backwards Opens the slide at its last step. */
  #go(slide, variant, backwards = false) {
    const { step, until, tab, node, hide, variants } = this.lesson.slides[slide];
    // What the lecturer has switched stays so, until a slide asks for something else.
    if (!this.#player || `${hide}` !== `${this.#current.hide}`) settings.hidden = new Set(hide);
    this.#slide = slide;
    this.#variant = variant;
    this.#answered = null;
    this.#player?.destroy();
    const scene = this.lesson.scenes[variants[variant].scene];
    setPicture(scene.tree.picture); // the banner names nodes before the player is made
    this.#write();
    this.#player = new Player(this.root, scene, {
      step: backwards ? until : step,
      tab,
      node,
      layout: this.#current.layout,
      banner: this.#banner,
      onPage: (way) => this.page(way),
      onDigit: (place) => this.#choose(place),
      onMove: (step) => {
        tighten(this.root);
        this.host.onMove?.(step);
      },
      onPanel: () => loosen(this.root), // whoever turns to it wants all of it
    });
    this.#settle();
    this.host.onSlide?.(slide + 1);
  }

  /** The banner's buttons are new, so the focus that one of them had is lost. */
  #settle() {
    this.#fit();
    if (!settings.framed || document.hasFocus()) this.root.focus({ preventScroll: true });
  }

  #fit() {
    loosen(this.root);
    tighten(this.root);
  }

  /** A clicker's press goes through the steps, then the variants, then the question's answer. @param {number} way */
  page(way) {
    const { step, until, variants } = this.#current;
    const transport = this.#player?.transport;
    const { options } = variants[this.#variant];
    if (!transport || this.#leaving) return;
    const end = transport.steps[transport.last];
    const more =
      way > 0 ? transport.step < Math.min(until ?? end, end) : transport.step > (step ?? end);
    if (more) transport.advance(way);
    else if (variants[this.#variant + way]) this.#go(this.#slide, this.#variant + way, way < 0);
    else if (way > 0 && options.length && !this.#solved)
      this.#choose(
        options.findIndex(({ right }) => right),
        true,
      );
    else this.#turn(way);
  }

  get #solved() {
    const { options } = this.#current.variants[this.#variant];
    return !options.length || (this.#answered !== null && options[this.#answered].right);
  }

  /** @param {number} way */
  #turn(way) {
    const isAtEdge = this.#slide === (way > 0 ? this.last : this.first);
    const next = isAtEdge ? null : this.lesson.slides[this.#slide + way];
    const leave = way > 0 ? this.host.onNext : this.host.onPrevious;
    if (this.#leaving) return;
    if (next) this.#go(this.#slide + way, way < 0 ? next.variants.length - 1 : 0, way < 0);
    else if (leave) {
      this.#leaving = true;
      this.#banner.querySelector("nav .quiet")?.replaceChildren("Opening the lesson…");
      leave();
    } else this.host.onEdge?.(way);
  }

  /** @param {number} place @param {boolean} revealed The clicker chose it, so it is shown and not judged. */
  #choose(place, revealed = false) {
    const { variants } = this.#current;
    if (variants[this.#variant].options[place]) {
      this.#answered = place;
      this.#revealed = revealed;
      this.#write();
      this.#settle();
    } else if (variants.length > 1 && variants[place]) this.#go(this.#slide, place);
  }

  #write() {
    const { slides } = this.lesson;
    const { title, tab, node, variants } = this.#current;
    const variant = variants[this.#variant];
    const last = this.#slide === this.last;
    const back = button(() => this.#turn(-1), {}, "Back");
    const next = button(() => this.#turn(1), { class: "primary" }, last ? "Next lesson" : "Next");
    this.#banner.dataset.aboutPanel = String(Boolean(tab) || node !== null);
    this.#banner.dataset.solved = String(this.#solved);
    back.disabled = this.#slide === this.first && !this.host.onPrevious;
    next.hidden = last && !this.host.onNext;
    const free = html(
      "a",
      { href: `.${variant.link}`, target: "_blank", title: "Open this search in a new tab" },
      "Try it yourself",
    );
    const finished =
      this.#slide === slides.length - 1 && this.#solved && this.#variant === variants.length - 1;
    const place = finished ? "Lesson finished" : `${this.#slide + 1} of ${slides.length}`;
    const words = html("div", { "aria-live": "polite" });
    if (this.#slide === 0) {
      const introduction = `${this.lesson.title}. ${this.lesson.goal}`;
      words.append(html("p", { class: "quiet" }, ...rich(introduction)));
    }
    words.append(
      html("h2", {}, ...rich(title)),
      ...marked(variant.text),
      ...this.#choices(variant),
    );
    const progress = html("span", { class: "quiet" }, place);
    if (this.host.linked) progress.append(html("span", { class: "free" }, " · ", free));
    const buttons = html("span", { class: "group" }, back, next);
    this.#banner.replaceChildren(words, html("nav", { "aria-label": "Slides" }, buttons, progress));
  }

  /** @param {Variant} variant */
  #choices({ options }) {
    const { variants } = this.#current;
    const titles = options.length
      ? options.map(({ text }) => text)
      : variants.map(({ title }) => [title]);
    if (titles.length < 2) return [];
    const chosen = options.length ? this.#answered : this.#variant;
    const buttons = titles.map((text, place) => {
      const about = { "aria-pressed": String(place === chosen), title: `Key ${place + 1}` };
      const choice = button(() => this.#choose(place), about, html("span", {}, ...marked(text)));
      if (options.length) choice.prepend(html("kbd", { "aria-hidden": "true" }, String(place + 1)));
      return choice;
    });
    const row = html("div", { class: "group" }, ...buttons);
    if (!options.length || chosen === null) return [row];
    const { right, reason } = options[chosen];
    const verdict = right ? "✓ Right." : "✕ Not quite.";
    const judged = this.#revealed ? "The answer." : verdict;
    const sign = html("b", { "data-right": String(right) }, judged);
    return [row, html("p", { class: "reason" }, sign, " ", ...marked(reason))];
  }
}
