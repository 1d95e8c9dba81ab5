import pytest

from sensift.formats.pretokenised import get_segment_text
from sensift.importing.options import ImportOptions
from sensift.importing.stages import detect_columns, list_files


class InputFiles:
    """Writes a file, and reads it back as an import would."""

    def __init__(self, directory):
        self.directory = directory

    def write(self, name, content):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read_rows(self, name, content=None, **options):
        path = self.directory / name if content is None else self.write(name, content)
        import_options = ImportOptions(**options)
        with list_files([path], import_options) as listing:
            detection = detect_columns(listing, import_options)
            self.notes = detection.notes
            self.detected_files = detection.detected_files
            return [row for detected in detection.detected_files for row in detected.iter_rows()]

    def read_texts(self, name, content=None, **options):
        return [
            {
                tag: get_segment_text(segment)
                for tag, segment in row.segments.items()
                if get_segment_text(segment)
            }
            for row in self.read_rows(name, content, **options)
        ]


@pytest.fixture
def files(tmp_path):
    return InputFiles(tmp_path)


@pytest.fixture(scope="module")
def module_files(tmp_path_factory):
    """For properties, whose examples share one directory."""
    return InputFiles(tmp_path_factory.mktemp("examples"))
