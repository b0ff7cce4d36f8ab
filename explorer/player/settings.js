/** What the viewer has chosen. It outlasts a change of scene. */
export const settings = {
  speed: 1,
  predicting: false,
  presenting: false,
  /** Whether it is the bare player, which has no side panel. */
  bare: false,
  /** Whether it is in a frame of another page, from which it must not take the focus. */
  framed: false,
  /** The condition whose matches are marked. */
  where: "",
  /** The tab in which a node opens. */
  nodeTab: "Node",
  /** @type {Set<string>} The numbers that are switched off, by key. A file may add title and legend. */
  hidden: new Set(),
};
