// The player's own layout, for explorer/exports/arranged.py, which runs this without a browser.
import { Snapshot } from "../snapshot.js";
import { captions, edgePath, hasLabel, labelPlace, meetings } from "../tree/lens-lines.js";
import { Lens, USUAL_ROOM, chipSize } from "../tree/lens.js";
import { suits } from "../tree/tree.js";
/** @import { Scene } from "../scene.js" */
/** @import { Inspection, LensSize } from "../types.js" */

/**
 * For each pane, where all things stand at the last of these positions. It is null if the player
 * would draw every node with its numbers.
 * @param {{scene: Scene, positions: number[], open: Inspection | null, size: LensSize | null}} asked
 */
function arrange({ scene, positions, open, size }) {
  const room = size ?? USUAL_ROOM[scene.panes.length - 1];
  if (!size && suits(scene, room)) return null;
  const { tree } = scene;
  const lens = new Lens(tree, size?.sideways ?? true);
  return scene.panes.map((pane) => {
    const snapshots = positions.map((position) => new Snapshot(scene, pane, position));
    const last = snapshots[snapshots.length - 1];
    last.inspect(open);
    const wanted = last.spokenOf();
    const shows = (/** @type {number} */ node) => last.state(node);
    const arrangement = lens.arrange(shows, wanted, room, size?.scale ?? lens.scaleFor(room));
    const nodes = arrangement.places.flatMap((place, index) => {
      const node = tree.nodes[index];
      const isLabelled = hasLabel(last, arrangement, index);
      return {
        ...place,
        index,
        chip: chipSize(tree, node),
        path: node.edge ? edgePath(lens, arrangement, index, isLabelled) : "",
        label: isLabelled ? labelPlace(lens, arrangement, index, wanted.get(index) ?? "") : null,
      };
    });
    return {
      ...room,
      sideways: lens.sideways,
      scale: arrangement.scale,
      nodes,
      levels: arrangement.levels,
      captions: captions(wanted, arrangement),
      meetings: snapshots.map((snapshot) => meetings(lens, arrangement, snapshot)),
    };
  });
}

Object.assign(globalThis, { main: arrange });
