"""Makes the manual's two pictures again, from the running app."""

import io
from pathlib import Path

from PIL import Image

from benchmarks.harness import chromium, running_app, visit

DOCS = Path(__file__).parents[1] / "docs/pictures"
FIRST_MS, STEP_MS, LAST_MS = 2200, 1300, 5000


def main() -> None:
    with running_app() as url, chromium() as browser:
        page, frames = visit(browser, url, (1366, 680), reduced_motion="reduce"), []
        slider = page.get_by_role("slider", name="Step", exact=True)
        for step in range(int(slider.get_attribute("max") or 0) + 1):
            slider.fill(str(step))
            slider.blur()
            shot = Image.open(io.BytesIO(page.locator(".player").screenshot())).convert("RGB")
            frames.append(shot.quantize(96, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE))
            if step == 7:
                page.screenshot(path=DOCS / "explore.png")
    times = [FIRST_MS, *[STEP_MS] * (len(frames) - 2), LAST_MS]
    first, *rest = frames
    first.save(DOCS / "rain.gif", save_all=True, append_images=rest, duration=times, loop=0)


if __name__ == "__main__":
    main()
