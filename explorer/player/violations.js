// The lab's jumps: from violation to violation, and to the step that lost the optimum.
import { button, html } from "./dom.js";
/** @import { Player } from "./player.js" */
/** @import { Stop } from "./scene.js" */

export class Violations {
  /** @param {Player} player */
  constructor(player) {
    const { details, panes } = player.scene;
    const { lostAt } = panes[0].verdict;
    const culprit = details?.audit?.culprit ?? null;
    this.player = player;
    // A violation that is not drawn can be opened only if the host can send another scene.
    this.stops = (details?.audit?.stops ?? []).filter(
      ({ node }) => node !== null || player.host.onAsk,
    );
    player.transport.mark(this.stops.map(({ step }) => step));
    this.element = html("span", { class: "group" });
    if (this.stops.length) {
      this.element.append(
        button(() => this.next(), { title: "Next violation (V)" }, "Next violation"),
      );
    }
    if (lostAt !== null && culprit !== null) {
      const jump = () => {
        player.transport.seekStep(lostAt);
        player.open(culprit);
      };
      this.element.append(
        button(jump, { title: "The step that lost the optimum" }, "Where it was lost"),
      );
    }
  }

  /** Opens a violation, at the step that queued it. @param {Stop} stop */
  open({ node, prefix, step }) {
    const { host, transport } = this.player;
    if (node === null) return host.onAsk?.(prefix, transport.step);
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
