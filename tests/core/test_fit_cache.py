"""Fits on disk: reused when nothing has changed, and never in the way."""

import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from core import ProbabilisticClassifierChain, load_dataset
from core.errors import InputError
from core.fitting import fit_cache
from core.fitting.bases import BASES
from core.fitting.disk_cache import stored
from core.fitting.training import train
from core.plugins import Plugins
from core.sources.problem import Setup, prepare
from core.study.pieces import Piece, run_piece
from explorer.host.workspace import Workspace

XOR = load_dataset("xor")
posix = pytest.mark.skipif(os.name != "posix", reason="Windows has other rights.")


def trained(data=XOR, Y=XOR.Y, rows=range(16), base=BASES["logistic"], seed=0, **design):
    return train(data, Y, list(rows), base, seed, **design)


def changed(table):
    (table := table.copy())[0, 0] = 1
    return table


@pytest.mark.parametrize("protocol", ["quick", "paper"])
def test_a_fit_is_made_once(protocol, link_fits):
    first = prepare(Setup("xor", protocol=protocol)).chain
    assert link_fits
    link_fits.clear()
    second = prepare(Setup("xor", protocol=protocol)).chain
    assert link_fits == []
    assert np.array_equal(first.predict_proba(XOR.X), second.predict_proba(XOR.X))


@pytest.mark.parametrize("base", BASES)
def test_a_chain_from_the_disk_answers_as_a_new_one(base, fits_folder):
    data = replace(XOR, X=sparse.csr_array(XOR.X))
    new, kept = (trained(data, base=BASES[base]) for _ in range(2))
    assert len(list(fits_folder.iterdir())) == 1
    assert np.array_equal(new.infer(data.X).probability, kept.infer(data.X).probability)


def test_another_process_finds_the_fit(fits_folder):
    prepare(Setup("solar-flare"))
    [file] = fits_folder.iterdir()
    os.utime(file, (0, 0))
    inode = file.stat().st_ino
    code = "from core.sources.problem import *; prepare(Setup('solar-flare'))"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
    assert list(fits_folder.iterdir()) == [file]
    assert (file.stat().st_ino, file.stat().st_mtime > 0) == (inode, True)


@pytest.mark.parametrize(
    "change",
    [
        {"data": replace(XOR, X=changed(XOR.X))},
        {"data": replace(XOR, X=sparse.csr_array(XOR.X))},
        {"data": replace(XOR, label_names=["a", "b", "c"])},
        {"Y": changed(XOR.Y)},
        {"Y": XOR.Y.astype(str).astype(object)},
        {"rows": range(1, 17)},
        {"base": replace(BASES["logistic"], scaling="none")},
        {"base": replace(BASES["logistic"], make=lambda _: LogisticRegression(C=2, max_iter=1000))},
        {"seed": 1},
        {"order": [2, 0, 1]},
        {"structure": "none"},
    ],
    ids=lambda change: next(iter(change)),
)
def test_any_change_is_fitted_anew(change, link_fits):
    trained()
    trained(**change)
    assert len(link_fits) == 6


def test_other_software_fits_anew(link_fits, monkeypatch, tmp_path):
    (source := tmp_path / "deep" / "fitting.py").parent.mkdir()
    for text in ("C = 1", "C = 2", "C = 1"):
        source.write_text(text)
        monkeypatch.setattr(fit_cache, "_SOFTWARE", fit_cache.code_digest(tmp_path))
        trained()
    assert len(link_fits) == 6


SHIFTED = """
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

def scale(X):
    return X * {0}

class _Scaled(LogisticRegression):
    def fit(self, X, y):
        return super().fit(scale(X), y)

subclass = _Scaled()
function = make_pipeline(FunctionTransformer(scale), LogisticRegression())
parameter = LogisticRegression(C={0})
"""


@pytest.mark.parametrize(("name", "files"), [("subclass", 0), ("function", 0), ("parameter", 2)])
def test_an_edited_plug_in_is_never_served_stale(name, files, tmp_path, fits_folder):
    found = []
    for factor in (1, 9):
        (path := tmp_path / "scaled.py").write_text(SHIFTED.format(factor))
        chain = prepare(Setup("xor", name), Workspace(Plugins([str(path)]))).chain
        found.append(chain.predict_proba(XOR.X))
    assert not np.allclose(*found)
    assert len(list(fits_folder.glob("*"))) == files


def test_a_study_and_the_estimator_leave_the_cache_alone(link_fits, fits_folder):
    piece = Piece(Setup("xor", fold=0), "", ("greedy",))
    run_piece(piece, XOR, Plugins())
    ProbabilisticClassifierChain(LogisticRegression()).fit(XOR.X, XOR.Y)
    assert not fits_folder.exists()
    prepare(piece.setup)
    link_fits.clear()
    run_piece(piece, XOR, Plugins())
    assert len(link_fits) == 3


def test_a_network_that_swallows_ctrl_c_is_not_kept(monkeypatch, fits_folder):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(MLPClassifier, "_update_no_improvement_count", interrupt)
    with pytest.raises(KeyboardInterrupt):
        trained(base=BASES["neural"])
    assert not fits_folder.exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-5],
        lambda content: content.replace(b"first", b"worst"),
        lambda content: pickle.dumps("planted"),
    ],
)
def test_a_damaged_file_is_replaced(damage, fits_folder):
    stored("key", lambda: "first")
    [file] = fits_folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [stored("key", lambda: "second"), stored("key", lambda: "third")] == ["second"] * 2


def test_what_cannot_be_written_is_still_given(fits_folder):
    assert stored("no pickle", lambda: lambda: 1)() == 1
    fits_folder.rmdir()
    fits_folder.write_text("A file is in the folder's place.")
    assert [stored("key", lambda: 1), stored("key", lambda: 2)] == [1, 2]


@posix
def test_only_a_private_folder_is_used(fits_folder, monkeypatch):
    stored("key", lambda: 1)
    assert fits_folder.stat().st_mode & 0o777 == 0o700
    fits_folder.chmod(0o777)
    assert stored("key", lambda: 2) == 2
    fits_folder.chmod(0o700)
    assert stored("key", lambda: 3) == 1
    monkeypatch.setattr(os, "getuid", lambda: fits_folder.stat().st_uid + 1)
    assert stored("key", lambda: 4) == 4


def test_the_least_recently_used_goes_first(fits_folder, monkeypatch):
    def kept(key):
        computed = []
        stored(key, lambda: computed.append(key) or bytes(300_000))
        for file in fits_folder.iterdir():  # a second passes
            os.utime(file, (file.stat().st_mtime - 1,) * 2)
        return not computed

    monkeypatch.setenv("PCC_CACHE_MB", "1")
    fits_folder.mkdir(0o700)
    (notes := fits_folder / "notes.txt").write_text("The user's own.")
    (draft := fits_folder / f".{'0' * 32}.part").write_text("Half written.")
    assert list(map(kept, "abcad")) == [False, False, False, True, False]
    stored("too large", lambda: bytes(1_000_000))
    assert sum(file.stat().st_size for file in fits_folder.iterdir()) <= 1_000_000
    assert list(map(kept, "acdb")) == [True, True, True, False]
    assert (notes.exists(), draft.exists()) == (True, False)


@pytest.mark.parametrize(
    ("setting", "found"), [(("PCC_CACHE_MB", "0"), 2), (("PCC_PUBLIC", "1"), 1)]
)
def test_nothing_is_written_when_off_or_public(setting, found, fits_folder, monkeypatch):
    stored("earlier", lambda: 1)
    before = list(fits_folder.iterdir())
    monkeypatch.setenv(*setting)
    trained()
    assert (stored("earlier", lambda: 2), list(fits_folder.iterdir())) == (found, before)


def test_a_mistyped_limit_is_named(monkeypatch):
    monkeypatch.setenv("PCC_CACHE_MB", "1GB")
    with pytest.raises(InputError, match="PCC_CACHE_MB is a whole number"):
        trained()
