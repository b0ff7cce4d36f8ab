// The lab's jumps from flaw to flaw: the violations, and the nodes that are only unjustified.
import { button, html } from "./dom.js";
/** @import { Player } from "./player.js" */
/** @import { Stop } from "./scene.js" */

export class Violations {
  /** @param {Player} player */
  constructor(player) {
    const { details } = player.scene;
    this.player = player;
    // A flaw that is not drawn can be opened only if the host can send another scene.
    this.stops = (details?.audit?.stops ?? []).filter(
      ({ node }) => node !== null || player.host.onAsk,
    );
    const violations = this.stops.filter(({ violation }) => violation);
    const harmful = violations.map(({ step }) => step);
    const others = this.stops.map(({ step }) => step).filter((step) => !harmful.includes(step));
    player.transport.mark(others, true);
    player.transport.mark(harmful);
    this.element = html("span", { class: "group" });
    if (this.stops.length) {
      const words = violations.length < this.stops.length ? "Next flaw" : "Next violation";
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
    const open = stops.findIndex(({ node }) => node !== null && node === player.picked);
    const ahead = stops.findIndex(({ step }) => step !== null && step > player.transport.step);
    this.open(stops[open < 0 ? Math.max(0, ahead) : (open + 1) % stops.length]);
  }
}
