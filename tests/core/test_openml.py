"""OpenML, from a server on this machine that stands in for it. Nothing goes out."""

import gzip
import hashlib
import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.resources import files
from threading import Thread

import numpy as np
import pytest

from core import load_dataset

ARFF = b"""@relation r
@attribute row numeric
@attribute kind {b,a,c}
@attribute seen date yyyy-MM-dd
@attribute p {0,1}
@attribute q {FALSE,TRUE}
@data
{0 1,1 c,2 2024-01-05,3 1}
{0 2,4 TRUE}
{0 3,1 a,3 ?}
{}
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """A reply is its content, a status, or None for a connection that breaks."""
        self.server.asked.append(self.path)
        reply = self.server.replies.get(self.path)
        if isinstance(reply, int):
            self.send_error(reply)
        elif reply is not None:
            self.send_response(200)
            if self.server.compresses:
                self.send_header("Content-Encoding", "gzip")
                reply = gzip.compress(reply)
            self.end_headers()
            self.wfile.write(reply)

    def log_message(self, *_):
        pass


class Mock(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.asked, self.compresses = {}, [], True

    def offer(self, arff=ARFF, **changes):
        about = {
            "name": "r",
            "version": "2",
            "status": "active",
            "url": f"{self.address}/r.arff",
            "md5_checksum": hashlib.md5(ARFF).hexdigest(),
            **changes,
        }
        features = [
            {
                "name": name,
                "is_target": json.dumps(name in "pq"),
                "is_ignore": "false",
                "is_row_identifier": json.dumps(name == "row"),
            }
            for name in ("row", "kind", "seen", "p", "q")
        ]
        self.replies = {
            "/data/7": json.dumps({"data_set_description": about}).encode(),
            "/data/features/7": json.dumps({"data_features": {"feature": features}}).encode(),
            "/r.arff": arff,
        }


@pytest.fixture(autouse=True)
def openml(monkeypatch, tmp_path):
    with Mock() as server:
        monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("core.data.formats.openml.API", server.address)
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("compresses", [True, False])
def test_a_sparse_set_has_its_zeros_its_values_and_its_unlabelled_rows(compresses, openml):
    openml.compresses = compresses
    openml.offer()
    for _ in range(2):
        data = load_dataset("openml:7")
        np.testing.assert_equal(data.Y, [[1, 0], [0, 1], [np.nan, 0], [0, 0]])
        assert data.feature_names == ["kind=b", "kind=a", "kind=c"]
        assert data.X.toarray().argmax(axis=1).tolist() == [2, 0, 1, 0]
        assert list(data.set_aside) == ["row", "seen"]
    assert openml.asked == ["/data/7", "/data/features/7", "/r.arff"]  # each only once


def test_a_download_that_was_cut_short_is_refused_and_not_kept(openml):
    openml.offer(ARFF[:-3])
    with pytest.raises(ValueError, match="checksum"):
        load_dataset("openml:7")
    openml.offer()
    assert len(load_dataset("openml:7").Y) == 4


def test_a_damaged_copy_is_fetched_again(openml, tmp_path):
    openml.offer()
    load_dataset("openml:7")
    for copy in tmp_path.rglob("*.*"):
        copy.write_bytes(copy.read_bytes()[:-3])
    assert len(load_dataset("openml:7").Y) == 4
    assert len(openml.asked) == 6


def test_a_deactivated_set_is_refused_from_the_cache_too(openml):
    openml.offer(status="deactivated")
    for _ in range(2):
        with pytest.raises(ValueError, match=r"deactivated version 2 of 'r'.*/r\.arff"):
            load_dataset("openml:7")
    assert openml.asked == ["/data/7"]


@pytest.mark.parametrize(("status", "told"), [("active", False), ("in_preparation", True)])
def test_a_set_in_preparation_says_so(status, told, openml):
    openml.offer(status=status)
    assert any("in preparation" in note for note in load_dataset("openml:7").notes) == told


def test_a_reply_cannot_name_a_local_file(openml, tmp_path):
    (tmp_path / "own.arff").write_bytes(ARFF)
    openml.offer(url=(tmp_path / "own.arff").as_uri())
    with pytest.raises(ValueError, match="is no web address"):
        load_dataset("openml:7")


def test_the_replies_that_scikit_learn_recorded(openml):
    def recorded(name):
        path = files("sklearn.datasets.tests.data.openml") / "id_40589" / name
        return gzip.decompress(path.read_bytes())

    description = json.loads(recorded("api-v1-jd-40589.json.gz"))
    description["data_set_description"]["url"] = f"{openml.address}/emotions.arff"
    openml.replies = {
        "/data/40589": json.dumps(description).encode(),
        "/data/features/40589": recorded("api-v1-jdf-40589.json.gz"),
        "/emotions.arff": recorded("data-v1-dl-4644182.arff.gz"),
    }
    data = load_dataset("openml:40589")
    assert (data.X.shape, data.Y.shape, data.Y.sum()) == ((13, 72), (13, 6), 22)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "OpenML cannot be reached.*offline"),
        (412, "OpenML has no data"),
        (503, "OpenML answered 503"),
        (b"<html>Sign in</html>", "OpenML’s answer cannot be used"),
    ],
)
def test_a_failure_is_explained(reply, cause, openml):
    openml.replies = {"/data/7": reply}
    with pytest.raises(ValueError, match=f"openml:7: {cause}"):
        load_dataset("openml:7")


def test_a_set_is_named_by_its_number():
    with pytest.raises(ValueError, match="by its number"):
        load_dataset("openml:emotions")
