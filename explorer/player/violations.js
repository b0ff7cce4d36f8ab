// The lab's jumps from flaw to flaw: the violations, and the nodes that are only unjustified.
import { button, html } from "./dom.js";
import { countUpTo } from "./large/ledger.js";
/** @import { Search } from "./large/search.js" */
/** @import { Player } from "./player.js" */
/** @import { Stop } from "./scene.js" */

/** All the flaws that a search creates, in that order, each with the step that does. @param {Search} search */
function flawsMet(search) {
  const { count, createdBy } = search.ledger;
  const found = [];
  for (let node = 0; node < count; node++) {
    const tint = search.tint(node);
    if (tint !== "violation" && tint !== "unjustified") continue;
    found.push({ node, violation: tint === "violation", step: countUpTo(createdBy, node) });
  }
  return found;
}

export class Violations {
  /** @param {Player} player */
  constructor(player) {
    const { details, partial } = player.scene;
    this.player = player;
    // A flaw that is not drawn can be opened only if the host can send another scene.
    this.stops = (details?.audit?.stops ?? []).filter(
      ({ node }) => node !== null || player.host.onAsk,
    );
    /** A large search has more flaws than its scene lists. Their nodes have the ledger's numbers. */
    this.met = partial && details?.audit ? flawsMet(player.searches[0]) : [];
    const flaws = this.met.length ? this.met : this.stops;
    const harmful = new Set(flaws.filter(({ violation }) => violation).map(({ step }) => step));
    const others = flaws.map(({ step }) => step).filter((step) => !harmful.has(step));
    player.transport.mark(others, true);
    player.transport.mark([...harmful]);
    this.element = html("span", { class: "group flaws" });
    if (flaws.length) {
      const words = flaws.every(({ violation }) => violation) ? "Next violation" : "Next flaw";
      this.element.append(button(() => this.next(), { title: `${words} (V)` }, words));
    }
  }

  /** Opens a flaw, at the step that queued it. @param {Stop} stop */
  open({ node, prefix, step }) {
    const { host, transport } = this.player;
    if (node === null) return host.onAsk?.(prefix, step ?? transport.step);
    if (step !== null) transport.seekStep(step);
    this.player.open(node);
  }

  next() {
    const { stops, player } = this;
    if (this.met.length) return this.#nextMet();
    const open = stops.findIndex(({ node }) => node !== null && node === player.picked);
    const ahead = stops.findIndex(({ step }) => step !== null && step > player.transport.step);
    this.open(stops[open < 0 ? Math.max(0, ahead) : (open + 1) % stops.length]);
  }

  #nextMet() {
    const { met, player } = this;
    const { ledger } = player.searches[0];
    const picked = player.pickedPrefix && ledger.find(player.pickedPrefix);
    const open = met.findIndex(({ node }) => node === picked);
    const ahead = met.findIndex(({ step }) => step > player.transport.step);
    const { node, step } = met[open < 0 ? Math.max(0, ahead) : (open + 1) % met.length];
    player.transport.seekStep(step);
    player.openRegion(ledger.prefix(node));
  }
}
