"""What each release wrote still opens, and answers as it did. Never write these fixtures anew."""

import json
from pathlib import Path

import joblib
import pandas as pd
import pytest
from sklearn.base import clone

from tests.needs import need_scikit_learn
from tests.releases import answers, shown_by, taught_by

RELEASES = sorted((Path(__file__).parent / "fixtures").glob("release-*"))
PICKLES = [path for r in RELEASES for path in sorted([*r.glob("*.pkl"), *r.glob("*.joblib")])]


def pinned(release, name):
    return json.loads((release / f"{name}.json").read_text(encoding="utf-8"))


def assert_kept(found, then, where=""):
    """A dict may have gained keys since."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_kept(found[key], value, f"{where}/{key}")
    elif isinstance(then, list):
        assert len(found) == len(then), where
        for at, value in enumerate(then):
            assert_kept(found[at], value, f"{where}/{at}")
    else:
        assert found == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then), where


def test_the_first_release_is_pinned():
    assert (RELEASES[0].name, len(PICKLES) >= 12) == ("release-1.0.0", True)


@pytest.mark.parametrize("path", PICKLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_pickled_estimator_answers_as_it_did_and_can_be_fitted_anew(path):
    then = pinned(path.parent, "estimators")
    need_scikit_learn(then["scikit-learn"])
    estimator = joblib.load(path)
    assert_kept(answers(estimator, then["rows"]), then["answers"][path.stem])
    X = pd.concat([pd.DataFrame(then["rows"])] * 4)
    labels = estimator.predict(X)
    assert clone(estimator).fit(X, labels).predict(X).shape == labels.shape


@pytest.mark.parametrize(
    ("release", "link"),
    [(release, link) for release in RELEASES for link in pinned(release, "links")],
)
def test_a_link_shows_what_it_did(release, link):
    assert_kept(shown_by(link), pinned(release, "links")[link])


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_lesson_file_gives_the_slides_that_it_did(release):
    assert_kept(taught_by(release / "lesson.md"), pinned(release, "lesson"))
