// The player as a Streamlit component.
import { html } from "./dom.js";
import { Player } from "./player.js";

/** @type {WeakMap<ParentNode, {id: string, calls: number, player: Player}>} */
const mounted = new WeakMap();

/**
 * A root that ends where the window does, however many lines the controls above it take.
 * @param {ParentNode} parent
 */
function addRoot(parent) {
  const root = html("div", {
    class: "player",
    tabindex: 0,
    role: "group",
    "aria-label": "Search player",
  });
  parent.append(root);
  const page = document.querySelector('[data-testid="stMainBlockContainer"]');
  if (!page) return root;
  const observer = new ResizeObserver(() => requestAnimationFrame(fillWindow));
  const fillWindow = () => {
    if (!root.isConnected) return observer.disconnect();
    const top = root.getBoundingClientRect().top - page.getBoundingClientRect().top;
    if (!document.fullscreenElement)
      root.style.setProperty("--player-top", `${Math.round(top) + 4}px`);
  };
  observer.observe(page);
  fillWindow();
  return root;
}

/**
 * Streamlit calls this again whenever the page reruns, without cleaning up in between.
 * @param {{parentElement: ParentNode, data: {id: string, scene: string, step: number | null, node: string | null, calls: number}, setTriggerValue: (name: string, value: unknown) => void}} component
 */
export default function mount({ parentElement, data, setTriggerValue }) {
  const before = mounted.get(parentElement);
  let player = before?.player;
  if (!player || before?.id !== data.id) {
    player?.destroy();
    player = new Player(player?.root ?? addRoot(parentElement), JSON.parse(data.scene), {
      ...data,
      onAsk: (node, step) => setTriggerValue("ask", { node, step }),
    });
    player.root.dataset.scene = data.id;
  }
  // Something further down the page has called for the player.
  if (before && before.calls !== data.calls) {
    player.showNode(data.node);
    player.root.scrollIntoView({ block: "end" });
  }
  mounted.set(parentElement, { id: data.id, calls: data.calls, player });
  return () => mounted.get(parentElement)?.player.destroy();
}
