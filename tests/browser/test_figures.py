"""An exported figure shows what the player does. The browser reads both in the same way."""

import json
import random

import pytest

from core import audit
from core.sources.finding import source_named
from explorer.exports import figure, page
from explorer.exports.still import Still
from explorer.scene.scale import COSTS
from explorer.scene.scenes import explore_scene
from explorer.searches import AuditedSearch
from tests.browser.test_teaching import download
from tests.explorer.test_stepping import saved_scene
from tests.graphs import Week, romania
from tests.oracle import PAPER, TRAP, random_oracle
from tests.scenes import annotated, compared, row_scene, scene_of
from tests.sources import opened

STEPS_BETWEEN = 6

# For each pane: its nodes, edges, labels and tags by their node's prefix, and its arrows.
# It gives JSON, since Playwright is slow to hand over large objects.
READ = """(panes) => JSON.stringify(panes.map((pane) => {
  const shows = (element) => getComputedStyle(element).display !== "none";
  const all = (root, selector) => [...root.querySelectorAll(selector)].filter(shows);
  const by = (name, selector, read) =>
    Object.fromEntries(all(pane, selector).map((it) => [it.dataset[name], read(it)]));
  const line = (element) => {
    const style = getComputedStyle(element);
    return [style.strokeWidth, style.strokeDasharray];
  };
  return {
    nodes: by("prefix", ".node", (node) => ({
      state: node.dataset.state,
      tint: node.dataset.tint,
      flags: Object.keys(node.dataset).filter((name) => node.dataset[name] === "true").sort(),
    })),
    cards: by("prefix", ".node:not(.chip, .mark)", (node) => ({
      heading: all(node, ".name, .detail").map((text) => text.textContent),
      picture: all(node, ".picture path").map((path) => path.getAttribute("d")),
      numbers: Object.fromEntries(
        all(node, ".cell").map((cell) => [cell.dataset.key, all(cell, ".value")[0].textContent]),
      ),
      signs: all(node, ".sign").map((sign) => sign.classList[1]),
      line: line(node.querySelector(".box")),
    })),
    edges: by("to", ".edge", (edge) => [edge.dataset.role, line(edge)]),
    labels: by("to", ".label", (label) => label.querySelector("text").textContent),
    tags: by("of", ".tag", (tag) => tag.textContent),
    arrows: all(pane, ".arrow .line").map((path) => path.getAttribute("d")).sort(),
  };
}))"""
# The edges that run through a card at neither of their ends, each with that card.
BEHIND = """(tree) => {
  const cards = [...tree.querySelectorAll(".node:not(.chip, .mark)")].map((card) => [
    card.dataset.prefix,
    card.querySelector(".box").getBoundingClientRect(),
  ]);
  return [...tree.querySelectorAll(".edge")].flatMap((edge) => {
    const [length, matrix] = [edge.getTotalLength(), edge.getScreenCTM()];
    const points = Array.from({ length: 61 }, (_, at) =>
      edge.getPointAtLength((length * at) / 60).matrixTransform(matrix),
    );
    const isIn = ({ left, right, top, bottom }) => ({ x, y }) =>
      left + 2 < x && x < right - 2 && top + 2 < y && y < bottom - 2;
    return cards
      .filter(([, box]) => points.some(isIn(box)) && ![points[0], points[60]].some(isIn(box)))
      .map(([prefix]) => [edge.dataset.to, prefix]);
  });
}"""
SEEK = """(slider, position) => {
  slider.value = position;
  slider.dispatchEvent(new Event("input"));
}"""


class Wide:
    """Most of the root's children stay in a group, which shrinks as the search goes on."""

    depth = 2

    def probabilities(self, prefix):
        weights = [1, 1.1, 1.2] if prefix else [0.8**value for value in range(150)]
        return [weight / sum(weights) for weight in weights]


class Deep:
    """It has a choice at two levels only, so the rest are folded away."""

    depth = 40

    def probabilities(self, prefix):
        if len(prefix) == 8:
            return [0.55, 0.45]
        return [0.5, 0.5] if len(prefix) == 20 and prefix[8] == 0 else [0.999, 0.001]


class Forked:
    """Its branches have their choices at different levels, so folded edges pass other nodes."""

    depth = 36

    def __init__(self, seed):
        self.seed = seed

    def probabilities(self, prefix):
        chance = random.Random(f"{self.seed} {prefix}")
        edge = chance.uniform(0.4, 0.6) if chance.random() < 0.12 else 0.001
        return [1 - edge, edge]


def large():
    return random_oracle(1, depth=8, arities=[2]).table_tree()


def rain(method="astar:h_nl:2", **options):
    return row_scene(opened(source_named("rain")), 1429, method, **options)


SCENES = {
    "small": lambda: scene_of(PAPER, "astar:h_l:2"),
    "small, and wrong": lambda: scene_of(TRAP, "greedy", scale=COSTS),
    "small, by draws": lambda: scene_of(PAPER, "mc-mode:5"),
    "large": lambda: scene_of(large(), "exhaustive"),
    "large, and wrong": lambda: scene_of(large(), "beam:2"),
    "wide": lambda: scene_of(Wide(), "uniform-cost"),
    "folded": lambda: scene_of(Deep(), "uniform-cost"),
    "compared": lambda: compared(PAPER, "astar:h_l:2", "astar:h_nl:2"),
    "compared and large": lambda: compared(large(), "greedy", "uniform-cost"),
    "compared and folded": lambda: compared(Deep(), "greedy", "uniform-cost"),
    "lab": lambda: row_scene(
        opened(source_named("paper-tree")), 0, "astar:formula:greedy", kind=AuditedSearch
    ),
    "lab on a row": lambda: rain("astar:formula:0.5*h_nl(1)", kind=AuditedSearch),
    "rain": rain,
    "a graph": lambda: scene_of(romania(), "graph:given"),
    "merged": lambda: scene_of(Week(), "viterbi"),
    "with a method's own numbers": lambda: scene_of(PAPER, "mcts:8"),
}


@pytest.fixture(scope="module")
def context(browser):
    context = browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
    yield context
    context.close()


def open_player(context, scene, hide=()):
    player = context.new_page()
    player.set_content(page.html("A search", {"scenes": [scene], "step": 0, "hide": hide}))
    player.wait_for_selector(".tree .node")
    if player.locator(".map").count():
        player.get_by_role("button", name="Map").click()
    return player


def make_room(player, scene):
    """With room for the whole tree, the player draws every node with its numbers."""
    width, height = scene["tree"]["width"] * 1.5 + 400, scene["tree"]["height"] * 1.5 + 100
    player.add_style_tag(content=f".stage {{ flex: none; width: {width}px; height: {height}px }}")
    player.wait_for_selector('.stage:not([data-form="full"])', state="detached")
    player.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")


def positions(scene):
    """The first steps, the last, some between, and those about where two searches part or end."""
    count = len(scene["steps"])
    chosen = {0, 1, 2, count - 2, count - 1, *range(0, count, 1 + count // STEPS_BETWEEN)}
    turns = [len(pane["frames"]) - 1 for pane in scene["panes"]]
    if scene["jump"] in scene["steps"]:
        turns.append(scene["steps"].index(scene["jump"]))
    chosen |= {turn + beyond for turn in turns for beyond in (-1, 0, 1)}
    return sorted(chosen & set(range(count)))


def in_player(player, position):
    player.get_by_role("slider", name="Step", exact=True).evaluate(SEEK, position)
    return json.loads(player.locator(".tree").evaluate_all(READ))


def in_figure(sheet, scene, position):
    sheet.set_content(figure.svg(Still.at(scene, scene["steps"][position])))
    return json.loads(sheet.locator("svg svg").evaluate_all(READ))


@pytest.mark.parametrize("name", SCENES)
def test_the_figure_is_what_the_player_shows(context, name):
    scene = SCENES[name]()
    assert scene["folded"] == ("folded" in name)
    with context.new_page() as sheet, open_player(context, scene) as player:
        figures = {position: in_figure(sheet, scene, position) for position in positions(scene)}
        assert all(pane["cards"] for panes in figures.values() for pane in panes)
        for position, panes in figures.items():
            for played, drawn in zip(in_player(player, position), panes, strict=True):
                assert_part_of(played, drawn)
        make_room(player, scene)
        for position, panes in reversed(figures.items()):
            assert in_player(player, position) == panes, position


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("in_lab", [False, True])
def test_no_edge_passes_behind_a_card_that_is_not_its_own(context, seed, in_lab):
    if in_lab:
        scene = saved_scene(audit(Forked(seed), "greedy", max_nodes=300))
    else:
        scene = scene_of(Forked(seed), "uniform-cost")
    assert scene["folded"]
    with open_player(context, scene) as player:
        tree = player.locator(".tree")
        for width, form in ((1366, "sideways"), (390, "down")):
            player.set_viewport_size({"width": width, "height": 700})
            player.wait_for_selector(f'.stage[data-form="{form}"]')
            for position in positions(scene)[-3:]:
                in_player(player, position)
                assert tree.evaluate(BEHIND) == [], (form, position)
            if in_lab:
                player.get_by_role("button", name="Next flaw").or_(
                    player.get_by_role("button", name="Next violation")
                ).click()
                assert tree.evaluate(BEHIND) == [], form
        player.set_viewport_size({"width": 1366, "height": 700})
        make_room(player, scene)  # as in an exported figure
        assert tree.evaluate(BEHIND) == []


def assert_part_of(played, drawn):
    """On a laptop, the player draws most of a large tree small, and gives some nodes a caption."""
    for part in ("nodes", "cards", "edges", "labels"):
        assert played[part] == {prefix: drawn[part].get(prefix) for prefix in played[part]}
    assert drawn["tags"].keys() <= played["nodes"].keys()
    for prefix in drawn["tags"].keys() & played["cards"].keys():
        assert played["tags"][prefix] == drawn["tags"][prefix]


def test_the_figure_leaves_out_the_numbers_that_the_player_does(context):
    searched, hide = annotated(PAPER, "astar:h_nl:2"), ["e", "h_l", "edges"]
    scene = explore_scene(searched)
    with context.new_page() as sheet, open_player(context, scene, hide) as player:
        [played] = in_player(player, 3)
        [drawn] = in_figure(sheet, explore_scene(searched, hidden=frozenset(hide)), 3)
    assert list(drawn["cards"]["1"]["numbers"]) == ["g", "h_nl"]
    assert (played["cards"], played["labels"]) == (drawn["cards"], drawn["labels"])


# Each node's box, in the units of the tree's own plane.
BOXES = """(nodes) => Object.fromEntries(nodes.map((node) => {
  const box = node.querySelector(".box");
  const world = node.closest(".tree")?.firstElementChild ?? node.ownerSVGElement;
  const own = world.getScreenCTM().inverse().multiply(box.getScreenCTM());
  const { width, height } = box.getBBox();
  return [node.dataset.prefix, [own.e, own.f, width * own.a, height * own.d]];
}))"""


@pytest.mark.parametrize(
    ("link", "size", "keys"),
    [
        ("/?data=rain&row=1429&step=7", (1366, 650), []),
        ("/?data=yeast&row=56&method=astar:h_nl:3", (1100, 800), ["+"]),
        ("/?data=rain&row=1429&step=5", (1366, 650), ["ArrowDown"]),
        ("/lab?data=rain&row=1429&method=astar:formula:greedy", (1366, 650), []),
        ("/?data=digit-segments&row=68&step=6", (390, 800), []),
    ],
)
def test_export_saves_a_deep_search_as_it_is_seen(visit, context, tmp_path, link, size, keys):
    player = visit(link, size=size)
    player.locator(".player").focus()
    for key in keys:
        player.keyboard.press(key)
    seen = player.locator(".lens .node[data-prefix]").evaluate_all(BOXES)
    marks = "(edges) => edges.map(({ dataset }) => dataset.to + dataset.mark).sort()"
    marked = '.edge[data-to]:not([data-mark=""])'
    seen_marks = player.locator(f".lens {marked}").evaluate_all(marks)
    player.keyboard.press("e")
    with context.new_page() as sheet:
        sheet.set_content(download(player, "SVG", tmp_path / "a.svg").read_text("utf-8"))
        drawn = sheet.locator(".node[data-prefix]").evaluate_all(BOXES)
        assert sheet.locator(marked).evaluate_all(marks) == seen_marks
    assert len(seen) > 8
    assert keys == ["+"] or seen.keys() == drawn.keys()
    for prefix, box in seen.items():
        assert drawn[prefix] == pytest.approx(box, abs=0.5), prefix
