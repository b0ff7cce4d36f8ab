"""Where an upload's words go, and that none is left once it is deleted."""

import gc
import pickle

import pytest

from core.data.dataset import Dataset
from core.fitting.fit_cache import FitCache
from explorer.host.studies.store import StudyStore
from explorer.host.workspace import Workspace
from explorer.widgets.library import HeldUploads
from tests.core.test_background_studies import at_rest
from tests.explorer.test_data_predictions import add_rows
from tests.explorer.test_lab import click
from tests.explorer.test_pages import new_app, open_page, session_of, show_part
from tests.explorer.test_uploads import notes, said, upload

RARE = "zyzzyva"


def rare_notes(seed):
    """Each test has a seed of its own, so that none finds another's fit in memory."""
    pets = notes(30, seed)
    pets["note"] += f" {RARE}"
    pets["pets"] = pets["pets"].str.replace("cat", f"cat{RARE}")
    pets.loc[27:, "pets"] = "?"
    return pets


@pytest.fixture
def owner(workspace_folder, fits_folder):
    return Workspace(folder=workspace_folder, fits=FitCache(fits_folder))


@pytest.fixture
def holders(workspace_folder, fits_folder):
    """Gives the files that hold the rare word."""

    def search():
        paths = [*workspace_folder.rglob("*"), *fits_folder.rglob("*")]
        return [path for path in paths if path.is_file() and RARE.encode() in path.read_bytes()]

    return search


def test_no_fit_draft_or_study_keeps_its_words(owner, holders, fits_folder):
    def fits():
        return sum(path.is_relative_to(fits_folder) for path in holders())

    name = upload(app := open_page("data", owner), "pets.csv", rare_notes(101))
    open_page("explore", owner, data=name)
    assert fits() == 1
    click(app, "Predict the labels")
    assert fits() == 2  # on all labelled rows
    add_rows(app, rare_notes(102)[["id", "note"]])
    show_part(open_page("chains", owner, data=name), "Gibbs")
    assert fits() > 2
    click(open_page("experiments", owner, data=name), "Run")
    [study] = at_rest(StudyStore(owner.folder / "studies"))
    assert study.state == "finished"
    draft, uploads = f".{'0' * 32}.part", owner.folder / "uploads"
    earlier_release = fits_folder / f"{'0' * 64}.fit"
    for left in (earlier_release, fits_folder / draft, uploads / draft, uploads / f"{0:024}.data"):
        left.write_bytes(pickle.dumps(RARE))

    open_page("data", owner, data="paper-tree").button(f"delete:{name}").click().run()
    assert holders() == []
    assert study.folder.table.exists()


def test_other_uploads_and_the_users_own_files_stay(owner, fits_folder):
    app = open_page("data", owner)
    first, second = upload(app, "a.csv", notes(seed=1)), upload(app, "b.csv", notes(seed=2))
    fits_folder.mkdir(exist_ok=True)
    own_files = [fits_folder / "notes.part", owner.folder / "uploads" / "mine.data"]
    for path in own_files:
        path.touch()
    app.button(f"delete:{first}").click().run()
    assert [path.exists() for path in own_files] == [True, True]
    assert list(open_page("explore", owner, data=second).warning) == []


def test_a_fit_that_ends_after_the_deletion_is_not_kept(owner, holders):
    name = upload(open_page("data", owner), "pets.csv", rare_notes(103))
    source = f"""from core.sources.kinds.data_set import DataSource
from explorer.widgets import library
from explorer.widgets.fits import fitted
fitted(DataSource({name!r}), lambda share, doing: library.delete({name!r}))"""
    app = new_app(source, owner)
    assert not app.run().exception
    assert holders() == []


def test_fits_that_cannot_be_deleted_are_named_and_the_upload_stays_listed(owner, fits_folder):
    name = upload(app := open_page("data", owner), "pets.csv", notes())
    (stubborn := fits_folder / f"{'0' * 64}.fit").mkdir(parents=True)
    app.button(f"delete:{name}").click().run()
    assert f"Cannot delete the fits in {fits_folder}" in said(app.warning)
    stubborn.rmdir()
    app.button(f"delete:{name}").click().run()
    assert list((owner.folder / "uploads").iterdir()) == []


def test_an_upload_that_is_not_kept_leaves_no_fit(owner, holders):
    (owner.folder / "uploads").write_text("in the way")
    for workspace in (Workspace(), owner):
        upload(app := open_page("data", workspace), "pets.csv", rare_notes(104))
        click(app, "Predict the labels")
        assert (len(app.dataframe), holders()) == (1, [])


def test_a_guests_upload_is_offered_to_no_study():
    name = upload(app := open_page("data"), "pets.csv", notes())
    page = open_page("experiments")
    session_of(page).own(HeldUploads).by_name = session_of(app).own(HeldUploads).by_name
    assert name in session_of(page.run()).own(HeldUploads).by_name
    assert "pets" not in page.multiselect[0].options


def test_it_leaves_the_memory(owner):
    def in_memory():
        gc.collect()
        return any(type(each) is Dataset and each.name == RARE for each in gc.get_objects())

    name = upload(app := open_page("data", owner), f"{RARE}.csv", rare_notes(105))
    click(app, "Predict the labels")
    del app
    open_page("explore", owner, data=name)
    assert in_memory()
    open_page("data", owner, data="paper-tree").button(f"delete:{name}").click().run()
    assert not in_memory()
