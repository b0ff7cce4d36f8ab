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
from core.fitting import fit_files
from core.fitting.bases import BASES
from core.fitting.fit_cache import FitCache
from core.fitting.training import train
from core.plugins import Plugins
from core.sources.kinds.data_set import DataSource
from core.sources.resources import Resources
from core.study.pieces import Piece, run_piece
from tests.sources import opened

XOR = load_dataset("xor")
posix = pytest.mark.skipif(os.name != "posix", reason="Windows has other rights.")


def trained(data=XOR, Y=XOR.Y, rows=range(16), base=BASES["logistic"], seed=0, **design):
    return train(data, Y, list(rows), base, seed, fits=FitCache.from_environment(), **design)


def prepared(source, plugins=()):
    return opened(source, Resources(Plugins(plugins), fits=FitCache.from_environment()))


def stored(key, compute):
    return FitCache.from_environment().cached(compute, BASES["logistic"], [key])


def entries(folder):
    return list(folder.rglob("output.pkl"))


def changed(table):
    (table := table.copy())[0, 0] = 1
    return table


@pytest.mark.parametrize("protocol", ["quick", "paper"])
def test_a_fit_is_made_once(protocol, link_fits):
    first = prepared(DataSource("xor", protocol=protocol)).chain
    assert link_fits
    link_fits.clear()
    second = prepared(DataSource("xor", protocol=protocol)).chain
    assert link_fits == []
    assert np.array_equal(first.predict_proba(XOR.X), second.predict_proba(XOR.X))


@pytest.mark.parametrize("base", BASES)
def test_a_chain_from_the_disk_answers_as_a_new_one(base, fits_folder):
    data = replace(XOR, X=sparse.csr_array(XOR.X))
    new, kept = (trained(data, base=BASES[base]) for _ in range(2))
    assert len(entries(fits_folder)) == 1
    assert np.array_equal(new.infer(data.X).probability, kept.infer(data.X).probability)


def test_another_process_finds_the_fit(fits_folder):
    command = [sys.executable, "-c", "from explorer.cli.main import main; main()"]
    command += ["search", "solar-flare"]
    written = []
    for _ in range(2):
        subprocess.run(command, check=True, cwd=Path(__file__).parents[2])
        [file] = entries(fits_folder)
        written.append(file.stat().st_mtime_ns)
    assert written[0] == written[1]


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
        monkeypatch.setattr(fit_files, "_SOFTWARE", fit_files.code_digest(tmp_path))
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


@pytest.mark.parametrize("name", ["subclass", "function", "parameter"])
def test_an_edited_plug_in_is_never_served_stale(name, tmp_path, fits_folder):
    found = []
    for factor in (1, 9):
        (path := tmp_path / "scaled.py").write_text(SHIFTED.format(factor))
        chain = prepared(DataSource("xor", base=name), [str(path)]).chain
        found.append(chain.predict_proba(XOR.X))
    assert not np.allclose(*found)
    assert entries(fits_folder) == []


def test_a_study_and_the_estimator_leave_the_cache_alone(link_fits, fits_folder):
    piece = Piece(DataSource("xor", fold=0), "", ("greedy",))
    run_piece(piece, XOR, Plugins())
    ProbabilisticClassifierChain(LogisticRegression()).fit(XOR.X, XOR.Y)
    assert not fits_folder.exists()
    prepared(piece.source)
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
    [file] = entries(fits_folder)
    file.write_bytes(damage(file.read_bytes()))
    assert [stored("key", lambda: "second"), stored("key", lambda: "third")] == ["second"] * 2


def test_what_cannot_be_written_is_still_given(fits_folder):
    assert stored("no pickle", lambda: lambda: 1)() == 1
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
        for file in entries(fits_folder):  # a minute passes
            os.utime(file, (file.stat().st_atime - 60,) * 2)
        return not computed

    monkeypatch.setenv("PCC_CACHE_MB", "1")
    fits_folder.mkdir(0o700)
    (notes := fits_folder / "notes.txt").write_text("The user's own.")
    (old_fit := fits_folder / f"{'0' * 64}.fit").write_text("From 1.1.0.")
    assert list(map(kept, "abcd")) == [False] * 4
    stored("too large", lambda: bytes(1_000_000))
    assert sum(file.stat().st_size for file in entries(fits_folder)) <= 1_000_000
    assert list(map(kept, "bcda")) == [True, True, True, False]
    assert (notes.exists(), old_fit.exists()) == (True, False)


def test_a_cache_that_is_off_is_unused_but_can_be_cleared(fits_folder, monkeypatch):
    stored("earlier", lambda: 1)
    monkeypatch.setenv("PCC_CACHE_MB", "0")
    trained()
    assert (stored("earlier", lambda: 2), len(entries(fits_folder))) == (2, 1)
    FitCache.from_environment().clear()
    assert entries(fits_folder) == []


@pytest.mark.parametrize(
    "answers", [[False], [True, False]], ids=["during the fit", "during the write"]
)
def test_nothing_is_kept_of_data_that_is_deleted_meanwhile(answers, fits_folder):
    cache = FitCache(fits_folder, may_keep=iter(answers).__next__)
    assert cache.cached(lambda: 1, BASES["logistic"], ["key"]) == 1
    assert entries(fits_folder) == []


def test_a_mistyped_limit_is_named(monkeypatch):
    monkeypatch.setenv("PCC_CACHE_MB", "1GB")
    with pytest.raises(InputError, match="PCC_CACHE_MB is a whole number"):
        trained()
