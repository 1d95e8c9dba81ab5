"""Column roles, the user's overrides, and reading a file's rows by role."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from types import ModuleType

from sensift.corpus.languages import PLACEHOLDER_LANGUAGE, find_language, get_language_name
from sensift.corpus.rows import Origin, ParallelRow, Segment
from sensift.errors import InputError
from sensift.formats.headers import parse_header_field
from sensift.formats.input_file import LINKS_LABEL, InputFile
from sensift.formats.pretokenised import get_segment_text
from sensift.formats.text_cleaning import clean_segment
from sensift.formats.text_files import normalize_line

# A role is a language's tag, or one of these.
SKIP_ROLE = "skip"
UNKNOWN_LANGUAGE = "und"
DAY_FIRST_BY_ROLE = {"date-dmy": True, "date-mdy": False}  # whether the day comes first
ORIGIN_ROLES = {name: name for name in Origin._fields} | dict.fromkeys(DAY_FIRST_BY_ROLE, "date")
NON_LANGUAGE_ROLES = (*ORIGIN_ROLES, LINKS_LABEL, SKIP_ROLE)


def parse_role(text: str, key: str = "") -> str:
    """Return the role or language tag that `text` names. Raise `InputError` if it names neither.

    `key` is that of `RoleOverrides`. A column that is labelled with an unassigned code may keep it.
    """
    if (role := text.strip().lower()) in (*NON_LANGUAGE_ROLES, UNKNOWN_LANGUAGE, PLACEHOLDER_LANGUAGE):
        return role
    if tag := find_language(text):
        return tag
    if re.fullmatch("[a-z]{2}", role) and re.search(rf":{role}(-[a-z]{{2}})?$", key):
        return role
    raise InputError(f"“{text}” is not a known language, nor one of {', '.join(NON_LANGUAGE_ROLES)}.")


def check_distinct_languages(file_name: str, roles: Mapping[str, str]) -> None:
    """Raise `InputError` if two columns in `roles`, which is keyed by label, have the same language."""
    labels_by_role: dict[str, str] = {}
    for label, role in roles.items():
        first_label = labels_by_role.setdefault(role, label)
        if first_label != label and role not in (*NON_LANGUAGE_ROLES, UNKNOWN_LANGUAGE):
            raise InputError(
                f"{file_name}: the columns “{first_label}” and “{label}” are both {get_language_name(role)}. "
                "Leave one out, or give it a region, as in fr-CA."
            )


@dataclass
class RoleOverrides:
    """The user's roles, keyed by file (`a.txt`), column (`aaf`) or column of one file (`a.csv:aaf`)."""

    roles: Mapping[str, str] = field(default_factory=dict)
    used_keys: set[str] = field(default_factory=set)

    def get_role(self, file: InputFile, label: str = "") -> str | None:
        """Return the override for the column `label`, or for the whole file if `label` is empty."""
        names = [file.name, file.name.rpartition("/")[2]]
        for key in [*(f"{name}:{label}" for name in names), *names, label] if label else names:
            for override_key, role in self.roles.items():
                if override_key.casefold() == key.casefold():
                    self.used_keys.add(override_key)
                    return parse_role(role, override_key)
        return None


@dataclass(eq=False)
class DetectedFile:
    file: InputFile
    reader: ModuleType
    role_overrides: RoleOverrides
    roles: dict[str, str] = field(default_factory=dict)  # by the reader's label
    sample_rows: list[ParallelRow] = field(default_factory=list)  # keyed by the reader's labels
    has_external_links: bool = False  # word links in this import count the words of the text

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(role for role in self.roles.values() if role not in NON_LANGUAGE_ROLES))

    def iter_rows(self) -> Iterator[ParallelRow]:
        """Yield rows whose segments are keyed by language tag, with word links under `LINKS_LABEL`."""
        self.file.skip_counts.clear()
        change_counts = self.file.change_counts
        change_counts.clear()
        roles = self.roles
        for row_number, row in enumerate(self.reader.read(self.file), 1):
            segments: dict[str, Segment] = {}
            for label, segment in row.segments.items():
                role = roles.get(label) or self._assign_unsampled_role(label)
                if role in ORIGIN_ROLES:
                    row.origin = _set_origin_field(
                        row.origin, ORIGIN_ROLES[role], get_segment_text(segment).strip()
                    )
                elif role == SKIP_ROLE:
                    continue
                elif segments.get(role):
                    if segment:
                        self.file.record_skipped_row(
                            "a second version in the same language", f"row {row_number}"
                        )
                elif isinstance(segment, str):
                    segments[role] = normalize_line(
                        clean_segment(segment, change_counts, self.has_external_links)
                    )
                else:
                    segments[role] = segment
            row.segments = segments
            yield row

    def _assign_unsampled_role(self, label: str) -> str:
        """Assign a role to a `label` that was absent from the sample, as can happen in TMX."""
        origin_field = parse_header_field(label) if self.file.table_head else None
        tag = find_language(label) if re.fullmatch(r"[\w-]+", label) else None
        self.roles[label] = (
            self.role_overrides.get_role(self.file, label) or origin_field or tag or UNKNOWN_LANGUAGE
        )
        return self.roles[label]


def _set_origin_field(origin: Origin, field_name: str, value: str) -> Origin:
    if not value:
        return origin
    if field_name == "original":
        value = find_language(value) or ""
    elif field_name == "reference" and origin.reference:
        value = f"{origin.reference} · {value}"
    return origin._replace(**{field_name: value})
