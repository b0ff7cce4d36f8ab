// The player as a Streamlit component.
import { html } from "./dom.js";
import { Player } from "./player.js";

/** @type {WeakMap<ParentNode, {id: string, player: Player}>} */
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
 * @param {{parentElement: ParentNode, data: {id: string, scene: string, step: number | null}}} component
 */
export default function mount({ parentElement, data }) {
  const before = mounted.get(parentElement);
  if (before?.id !== data.id) {
    before?.player.destroy();
    const root = before?.player.root ?? addRoot(parentElement);
    mounted.set(parentElement, {
      id: data.id,
      player: new Player(root, JSON.parse(data.scene), data.step),
    });
    root.dataset.scene = data.id;
  }
  return () => mounted.get(parentElement)?.player.destroy();
}
