import pytest

from sensift.core.atomic_files import write_atomically


def test_failed_write_keeps_old_file_and_leaves_no_temporary_file(tmp_path):
    path = tmp_path / "output"
    path.write_text("old")
    with pytest.raises(InterruptedError), write_atomically(path) as temporary_path:
        temporary_path.write_text("new")
        raise InterruptedError
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("is_windows", "mode", "is_private"), [(True, None, False), (True, 0o600, True), (False, None, True)]
)
def test_temporary_directory_is_private_unless_windows_would_keep_its_acl(
    tmp_path, monkeypatch, is_windows, mode, is_private
):
    monkeypatch.setattr("sensift.core.atomic_files.IS_WINDOWS", is_windows)
    (tmp_path / "default").mkdir()
    with write_atomically(tmp_path / "output", mode) as temporary_path:
        temporary_path.touch()
        expected_mode = 0o700 if is_private else (tmp_path / "default").stat().st_mode & 0o777
        assert temporary_path.parent.stat().st_mode & 0o777 == expected_mode


@pytest.mark.parametrize(("mode", "expected_mode"), [(None, 0o640), (0o600, 0o600)])
def test_write_follows_symbolic_link_and_sets_mode(tmp_path, mode, expected_mode):
    target = tmp_path / "target"
    target.touch()
    target.chmod(0o640)
    link = tmp_path / "link"
    link.symlink_to(target)
    with write_atomically(link, mode) as temporary_path:
        temporary_path.write_text("new")
    assert link.is_symlink()
    assert target.read_text() == "new"
    assert target.stat().st_mode & 0o777 == expected_mode
