// Where each visited node of one or two searches stands on the map. Each level is a row, and a
// node is as wide as the visits to it and below it.
import { NEVER, NONE } from "./ledger.js";
/** @import { Ledger } from "./ledger.js" */

/** A node of at least this many pixels is parted from its neighbour by a blank one. */
const PARTED_FROM = 5;

/**
 * It numbers the first search's nodes as that does, and then those that only the second creates.
 */
export class Icicle {
  /** @param {Ledger[]} ledgers */
  constructor(ledgers) {
    const count = ledgers.reduce((sum, ledger) => sum + ledger.count, 0);
    this.ledgers = ledgers;
    this.rows = ledgers[0].depth + 1;
    this.levels = new Int32Array(count);
    this.firstVisit = new Int32Array(count).fill(NEVER);
    const parents = new Int32Array(count);
    const visits = new Int32Array(count);
    ledgers.forEach((ledger, side) => {
      for (let node = 0; node < ledger.count; node++) {
        const block = this.blockOf(side, node);
        if (node) parents[block] = this.blockOf(side, ledger.parents[node]);
        visits[block] = Math.max(visits[block], ledger.visits[node]);
        this.levels[block] = ledger.levels[node];
        this.firstVisit[block] = Math.min(this.firstVisit[block], ledger.firstVisit[node]);
      }
    });
    this.widths = visits.slice();
    for (let block = count - 1; block > 0; block--)
      this.widths[parents[block]] += this.widths[block];
    // A node's own visits stand half on either side of its children.
    this.starts = new Float64Array(count);
    const filled = Float64Array.from(visits, (own) => own / 2);
    for (let block = 1; block < count; block++) {
      this.starts[block] = this.starts[parents[block]] + filled[parents[block]];
      filled[parents[block]] += this.widths[block];
    }
  }

  /** @param {number} side @param {number} node */
  blockOf(side, node) {
    if (side === 0) return node;
    const twin = this.ledgers[1].twins[node];
    return twin === NONE ? this.ledgers[0].count + node : twin;
  }

  /** A block's number in each search, or NONE where that does not create it. @param {number} block */
  nodesOf(block) {
    const [first, second] = this.ledgers;
    if (block >= first.count) return [NONE, block - first.count];
    return second ? [block, first.twins[block]] : [block];
  }

  /** A block's place, from 0 to 1 across the map and down it. @param {number} block */
  place(block) {
    const all = this.widths[0];
    const [x, width] = [this.starts[block] / all, this.widths[block] / all];
    return { x, y: this.levels[block] / this.rows, width, height: 1 / this.rows };
  }

  /**
   * For each pixel, row by row: the block that covers most of it, and the share that all cover.
   * @param {number} across The pixels in a row.
   * @param {(block: number) => boolean} matters Whether a block must show in full, however thin.
   */
  pixels(across, matters) {
    const { starts, widths, levels } = this;
    const blocks = new Int32Array(across * this.rows).fill(NONE);
    const cover = new Float32Array(blocks.length);
    const most = new Float32Array(blocks.length);
    const scale = across / widths[0];
    for (let block = 0; block < widths.length; block++) {
      if (!widths[block]) continue;
      const row = levels[block] * across;
      const from = starts[block] * scale;
      const width = widths[block] * scale;
      const to = Math.min(across, from + width - (width < PARTED_FROM ? 0 : 1));
      const isUrgent = width < 1 && matters(block);
      for (let x = Math.floor(from); x < to; x++) {
        const share = isUrgent ? 1 : Math.min(to, x + 1) - Math.max(from, x);
        cover[row + x] += share;
        if (share <= most[row + x]) continue;
        most[row + x] = share;
        blocks[row + x] = block;
      }
    }
    return { blocks, cover };
  }
}
