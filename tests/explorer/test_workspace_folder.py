"""Where the app keeps things, and when it keeps nothing."""

import os

import pytest

from core.errors import InputError
from core.sources.kinds.data_set import DataSource
from explorer.cli.workspace import app_workspace
from explorer.host import workspace as workspaces
from explorer.host.owner import Secret
from tests.sources import opened


def started(*flags):
    return app_workspace.__wrapped__(tuple(map(str, flags)))


def test_the_flag_comes_before_the_variable_and_the_default(
    workspace_folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(workspaces, "user_data_path", lambda *_, **__: tmp_path / "usual")
    assert started("--workspace", tmp_path / "named").folder == tmp_path / "named"
    assert started().folder == workspace_folder
    monkeypatch.delenv("PCC_WORKSPACE")
    assert started().folder == tmp_path / "usual"
    if os.name == "posix":
        assert {place.stat().st_mode & 0o777 for place in tmp_path.rglob("*")} == {0o700}


def test_a_public_app_keeps_nothing(workspace_folder, fits_folder):
    public = started("--public")
    assert public.folder is None
    opened(DataSource("xor"), public)
    with pytest.raises(InputError, match="takes no --workspace"):
        started("--public", "--workspace", workspace_folder)
    assert (list(workspace_folder.iterdir()), fits_folder.exists()) == ([], False)


def test_an_app_on_the_network_has_a_folder_for_its_owner(tmp_path):
    assert started("--host", "0.0.0.0", "--workspace", tmp_path).folder == tmp_path


def test_a_start_clears_what_a_killed_upload_left(workspace_folder):
    (uploads := workspace_folder / "uploads").mkdir()
    (uploads / f".{'0' * 32}.part").write_text("Half written.")
    started()
    assert list(uploads.iterdir()) == []


def test_each_folder_has_a_lasting_secret_of_its_own(workspace_folder, tmp_path):
    first, other = Secret.of(workspace_folder), Secret.of(tmp_path)
    assert (Secret.of(workspace_folder), first.lasting) == (first, True)
    assert (first.value != other.value, first.cookie != other.cookie) == (True, True)
    assert first.value not in repr(first)


@pytest.mark.skipif(os.name != "posix", reason="Windows has other rights.")
@pytest.mark.parametrize(
    "spoil", [lambda path: path.chmod(0o644), lambda path: path.write_text("")], ids=["open", "cut"]
)
def test_a_spoilt_secret_is_replaced_by_a_private_one(spoil, tmp_path):
    first = Secret.of(tmp_path)
    [path] = tmp_path.iterdir()
    spoil(path)
    second = Secret.of(tmp_path)
    assert (second != first, len(second.value), Secret.of(tmp_path)) == (True, 64, second)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_folder_that_cannot_be_written_has_a_secret_for_one_launch(tmp_path):
    (file := tmp_path / "file").touch()
    first, second = (Secret.of(started("--workspace", file / "folder").folder) for _ in range(2))
    assert (first.lasting, first != second) == (False, True)
