"""`tree_from_link`, against the tree that the app's page plays."""

import pickle
from urllib.parse import parse_qsl, urlsplit

import pytest
from sklearn.naive_bayes import GaussianNB

from core import LinearTree, ProbabilisticClassifierChain, load_dataset, record, search
from explorer import show, tree_from_link
from explorer.cli.workspace import app_workspace
from explorer.host.uploads import Labels, Upload, UploadFolder, digest_of
from explorer.searches import PageSearch
from explorer.view import upload_name
from explorer.widgets import player
from tests.explorer.test_pages import new_app

PAGES = {"": "explore", "lab": "lab", "compare": "compare"}
ROWS = "x,z,a,b\n" + "".join(f"{n % 7},{n % 5},{n % 2},{int(n % 3 > 0)}\n" for n in range(60))


@pytest.fixture
def on_screen(monkeypatch):
    """Gives the tree that the app plays at a link, when it was started with some flags."""
    trees = []
    play_scene = player.play_scene

    def watched(*arguments, **options):
        trees.extend(each.tree for each in arguments if isinstance(each, PageSearch))
        play_scene(*arguments, **options)

    monkeypatch.setattr(player, "play_scene", watched)

    def tree_at(link, flags=()):
        path = urlsplit(link).path.strip("/")
        source = f"""from explorer.pages import {PAGES[path]} as page
from explorer.widgets.address import arrive
arrive({path!r})
page.show()"""
        app = new_app(source, app_workspace.__wrapped__(tuple(map(str, flags))))
        app.query_params.update(parse_qsl(urlsplit(link).query))
        app.run()
        assert (list(app.exception), list(app.warning)) == ([], [])
        return trees[-1]

    return tree_at


def assert_same(tree, other):
    """A trace has the names, the pictures and the edges that were read."""
    assert tree.linear == other.linear
    assert record(tree, "beam:3") == record(other, "beam:3")


@pytest.mark.parametrize(
    "link",
    [
        "/",
        "http://localhost:8501/lab",
        "/?data=rain",
        "/compare?data=rain&row=1429&edit=1:20&given=2:0&bits=1&step=3",
        "/?data=digit-segments&row=31&noise=0.2&seed=3&order=random&base=bayes&fold=1",
        "/?data=paper-tree&rules=not+%22label+1%22",
        "/lab?data=own-tree&tree=linear:0.5_-1,2_0,-3,1",
        "/?data=random&seed=7&base=forest",
        "/?data=next-words&tokens=2&top_k=5",
    ],
)
def test_it_is_the_tree_on_screen(link, on_screen):
    assert_same(tree_from_link(link), on_screen(link))


def test_an_edited_rows_weights_give_its_edges():
    plain = tree_from_link("/?data=rain&row=1429")
    edited = tree_from_link("/?data=rain&row=1429&edit=1:20")
    assert edited.linear.scores != plain.linear.scores
    assert edited.linear.weights == plain.linear.weights
    copy = LinearTree(*edited.linear)
    assert copy.probabilities((1, 0, 1)) == pytest.approx(edited.probabilities((1, 0, 1)))


def test_own_files_are_named_by_the_apps_flags(on_screen, tmp_path):
    data = tmp_path / "mine.csv"
    data.write_text(ROWS)
    plugin = tmp_path / "models.py"
    plugin.write_text("from sklearn.naive_bayes import GaussianNB\ngentle = GaussianNB()\n")
    table = load_dataset(data, labels="last:2")
    chain = tmp_path / "chain.pkl"
    fitted = ProbabilisticClassifierChain(GaussianNB()).fit(table.X, table.Y)
    chain.write_bytes(pickle.dumps(fitted))
    own = ["--data", data, "--labels", "last:2"]
    for link, flags, lacking in [
        ("/?data=mine&row=3", own, "no data set 'mine'"),
        ("/?data=xor&base=gentle", ["--plugin", plugin], "no base model 'gentle'"),
        ("/?base=chain&data=mine", [*own, "--chain", chain], "no data set 'mine'"),
    ]:
        assert_same(tree_from_link(link, flags), on_screen(link, flags))
        with pytest.raises(ValueError, match=f"{lacking}.*flags"):
            tree_from_link(link)
    assert_same(
        tree_from_link("/?row=5", f"--data '{data}' --labels last:2"), on_screen("/?row=5", own)
    )


def test_the_data_folder_is_the_apps(on_screen, tmp_path, monkeypatch):
    header = "@relation 'flat: -C -2'\n@attribute x numeric\n@attribute z numeric\n"
    labels = "@attribute a {0,1}\n@attribute b {0,1}\n@data\n"
    (tmp_path / "flat.arff").write_text(header + labels + ROWS.partition("\n")[2])
    monkeypatch.setenv("PCC_DATA_DIR", str(tmp_path))
    assert_same(tree_from_link("/?data=flat&row=31"), on_screen("/?data=flat&row=31"))


def test_uploads_and_their_new_rows_are_found(on_screen, workspace_folder):
    folder = UploadFolder(workspace_folder / "uploads")

    def kept(text, **kind):
        content = text.encode()
        upload = Upload("mine", "mine.csv", digest_of(content), len(content), **kind)
        folder.keep(upload, content)
        return upload_name(upload)

    name = kept(ROWS, labels=Labels(("a", "b"), False, False, (), None, ()))
    for each in (name, kept("x,z\n3,1\n9,9\n", rows_for=name)):
        assert_same(tree_from_link(f"/?data={each}"), on_screen(f"/?data={each}"))
    with pytest.raises(ValueError, match="no upload 'mine'"):
        tree_from_link(f"/?data={name}", ["--workspace", workspace_folder / "other"])


def test_a_lessons_link_gives_its_slides_tree(tmp_path):
    (tmp_path / "mine.md").write_text(
        "# Mine\ngoal: See.\n## One\nshow: /?data=xor\nText.\n"
        "## Two\nshow: /?data=greedy-trap\nText."
    )
    tree = tree_from_link("/lessons?lesson=mine&slide=2", ["--lessons", tmp_path])
    assert_same(tree, tree_from_link("/?data=greedy-trap"))


def test_the_links_heuristic_needs_no_plugin():
    tree = tree_from_link("/lab?data=greedy-trap&method=astar:function:mine")
    assert search(tree).probability == pytest.approx(0.288)


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("rain", "A link is a text such as"),
        (None, "A link is a text such as"),
        ("/labb", "no page 'labb'"),
        ("/trace", "has no tree"),
        ("/?data=rain&rwo=3", "no parameter 'rwo'"),
        ("/?data=xor&row=x", "row cannot be used. 'x' is not a whole number"),
        ("/?data=xor&row=", "row cannot be used"),
        ("/?data=xor&row=99999", "There is no row 99999"),
        ("/?data=xor&row=-1", "There is no row -1"),
        ("/?data=xor&noise=0.9", "noise is from 0 to 0.5"),
        ("/?data=xor&edit=9:1", "and no 9"),
        ("/?data=xor&order=0,7,1", "order"),
        ("/?data=xor&given=9:1", "9"),
        ("/?data=xor&rules=nothing", "nothing"),
        ("/?data=xor&method=bean:2", "no method"),
        ("/?data=xor&why=00000", "no node 00000"),
        ("/?data=paper-tree&edit=0:1", "no features to change"),
        ("/?data=own-tree&tree=0.5_x", "not a probability"),
        ("/?data=../mine.csv", "no data set"),
        ("/?data=language-model", "--model"),
        ("/lessons?lesson=be-the-algorithm", "no lesson with slides"),
        ("/lessons?slide=99", "and no '99'"),
    ],
)
def test_a_bad_link_is_an_error(link, cause):
    with pytest.raises(ValueError, match=cause):
        tree_from_link(link)


@pytest.mark.parametrize("flags", ["--dta x.csv", "--data 'open", "search xor", 3])
def test_bad_flags_are_an_error(flags):
    with pytest.raises(ValueError, match="The flags"):
        tree_from_link("/?data=xor", flags)


def test_a_function_stands_for_a_star_with_it(tmp_path):
    def blind(tree, prefix):
        return 1.0

    def too_low(tree, prefix):
        return 0.1 if prefix == (1,) else 1.0

    tree = tree_from_link("/?data=paper-tree")
    assert search(tree, blind).nodes == search(tree, "uniform-cost").nodes
    assert record(tree, too_low).result.probability == pytest.approx(0.192)
    show(tree, too_low, versus=blind).save(tmp_path / "both.html")
    page = (tmp_path / "both.html").read_text(encoding="utf-8")
    assert ("A* with too_low" in page, "A* with blind" in page) == (True, True)
