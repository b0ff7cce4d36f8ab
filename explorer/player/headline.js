// The words above the tree, and those below it.
import { button, grouped, html } from "./dom.js";
import { settings } from "./settings.js";
import { rich } from "./text.js";
import { legend } from "./tree/legend.js";
/** @import { Scene } from "./scene.js" */
/** @import { Host } from "./types.js" */

/** @param {Scene} scene @param {(step: number) => void} onJump */
export function headline(scene, onJump) {
  const { badge, jump } = scene;
  const line = html("p", { class: "headline" });
  const question = `${settings.bare ? "" : scene.question} ${scene.given}`.trim();
  if (question) line.append(html("b", { class: "asked" }, question), " ");
  // On somebody's own slide, only what changes the meaning of the picture stays.
  if (settings.bare && !scene.details?.audit) return line;
  if (badge) {
    const [optimal, words] = badge;
    const inLab = Boolean(scene.details?.audit);
    const look = { class: inLab ? "badge finding" : "badge", "data-optimal": String(optimal) };
    line.append(html("span", look, inLab ? `${words}.` : words), " ");
  }
  line.append(html("span", {}, ...rich(scene.headline)), " ");
  if (jump !== null) {
    line.append(button(() => onJump(jump), { class: "link" }, `Go to step ${grouped(jump)}`));
  }
  return line;
}

/** @param {Scene} scene @param {Host} host @param {() => void} onListKeys */
export function footer(scene, host, onListKeys) {
  let { notice } = scene;
  const lastStep = scene.steps[scene.steps.length - 1];
  // A lesson's slide, which has a banner, may name a step that only one of its variants has.
  if (!host.banner && (host.step ?? 0) > lastStep) {
    notice = `There is no step ${host.step}, so this opened at the end. ${notice}`;
  }
  return html(
    "footer",
    {},
    legend(scene),
    html("span", { class: "notice" }, ...rich(notice)),
    button(onListKeys, { class: "link list-keys", title: "The keys (?)" }, "Keys"),
  );
}
