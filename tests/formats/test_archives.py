import io
import subprocess
import sys
import tarfile
import zipfile

import pytest

from sensift.errors import InputError
from sensift.formats import archives
from sensift.formats.archives import list_input_files


def make_zip(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def make_tar(members):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


@pytest.mark.parametrize("pack", [make_zip, make_tar])
def test_archive_skips_non_corpus_members(files, pack):
    extra_members = {
        "README": b"Read me.",
        "__MACOSX/._c10.fr": b"\0\5",
        ".DS_Store": b"\0",
        "logo.png": bytes(range(99)),
    }
    assert files.read_texts("a", pack({"./c10.fr": b"Dix", "./c2.fr": b"Deux"} | extra_members)) == [
        {"fr": "Deux"},
        {"fr": "Dix"},
    ]
    assert files.notes == ["a/logo.png was left out: it is not corpus text."]


@pytest.mark.parametrize("pack", [make_zip, make_tar])
def test_archive_members_unpack_only_into_temp_directory(files, tmp_path, pack):
    temp_directory = tmp_path / "deep" / "scratch"
    temp_directory.mkdir(parents=True)
    archive = files.write("a", pack({"../up.fr": b"Un", f"{tmp_path}/out.fr": b"Deux"}))
    assert [file.path.parent for file in list_input_files([archive], temp_directory)] == [
        temp_directory,
        temp_directory,
    ]
    assert not list(tmp_path.rglob("*.fr"))


@pytest.mark.parametrize("pack", [make_zip, make_tar])
def test_archive_depth_ratio_and_member_limits(files, monkeypatch, pack):
    nested = b"Oui"
    for _ in range(4):
        nested = pack({"in.fr": nested})
    with pytest.raises(InputError, match="nested at most 3"):
        files.read_rows("a", nested)
    monkeypatch.setattr("sensift.formats.text_files.RATIO_CHECK_MIN_BYTES", 1000)
    with pytest.raises(InputError, match="over 500 times its size"):
        files.read_rows("a", pack({"a.fr": b"a" * 3_000_000}))
    monkeypatch.setattr(archives, "MAX_FILES", 3)
    with pytest.raises(InputError, match="at most 3 files"):
        files.read_rows("a", pack({f"{index}.fr": b"a" for index in range(5)}))


def test_member_name_with_invalid_utf8(files):
    assert files.read_texts("a", make_tar({"caf\udce9.fr": b"Oui"})) == [{"fr": "Oui"}]
    assert files.detected_files[0].file.name == "a/caf?.fr"


def test_truncated_archive_is_rejected(files):
    with pytest.raises(InputError, match=r"a\.zip cannot be unpacked"):
        files.read_rows("a.zip", make_zip({"a.fr": b"Oui"})[:-30])


UNPACK_AND_WAIT = """
import sys
from sensift.importing.options import ImportOptions
from sensift.importing.stages import list_files

with list_files([sys.argv[1]], ImportOptions()):
    print("unpacked", flush=True)
    input()
"""


def test_temp_directory_is_deleted_only_after_its_process_exits(files, monkeypatch):
    temp_root = files.directory / "temporary"
    temp_root.mkdir()
    monkeypatch.setenv("TMPDIR", str(temp_root))
    monkeypatch.setattr("tempfile.tempdir", str(temp_root))
    command = [sys.executable, "-c", UNPACK_AND_WAIT, files.write("a.zip", make_zip({"a.fr": b"Oui"}))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        files.read_rows("b.fr", "Non")
        assert [path.read_text() for path in temp_root.glob("*/*")] == ["Oui"]
        process.kill()
    files.read_rows("b.fr")
    assert not list(temp_root.iterdir())
