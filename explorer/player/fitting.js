// A clicker cannot scroll, so all that a slide shows beside its tree has to fit. teaching.css says
// what each degree of tightness gives up.

const TEXT_SIZES = [1, 0.93, 0.86, 0.8, 0.74];
const TIGHTEST = 4;

/** @param {Element | null} element */
function overflows(element) {
  return element !== null && element.scrollHeight > element.clientHeight + 1;
}

/** @param {HTMLElement} root */
export function loosen(root) {
  root.dataset.tight = "";
}

/** A formula cannot be broken into lines. @param {HTMLElement} banner */
function narrowFormulas(banner) {
  for (const formula of banner.querySelectorAll("math")) {
    formula.style.zoom = "";
    const room = formula.closest("li, p, .lesson > div")?.clientWidth ?? 0;
    const width = Math.max(formula.scrollWidth, formula.firstElementChild?.scrollWidth ?? 0);
    if (width > room) formula.style.zoom = String((0.95 * room) / width);
  }
}

/** It never loosens, or parts would come and go with each step. @param {HTMLElement} root */
export function tighten(root) {
  const degrees = root.dataset.tight ? root.dataset.tight.split(" ") : [];
  const [banner, panel] = [".lesson", ".panel .body"].map((part) => root.querySelector(part));
  if (!(banner instanceof HTMLElement)) return;
  banner.style.fontSize = "";
  while (degrees.length < TIGHTEST && (overflows(banner) || overflows(panel))) {
    degrees.push(String(degrees.length + 1));
    root.dataset.tight = degrees.join(" ");
  }
  narrowFormulas(banner);
  for (const size of TEXT_SIZES) if (overflows(banner)) banner.style.fontSize = `${size}em`;
}
