"""The spaCy models that can be downloaded, and finding a model by its name or directory."""

import json
from dataclasses import dataclass
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_data_path

from sensift.corpus.languages import get_base_language, get_language_name
from sensift.errors import InputError

RELEASE_VERSION = "3.8.0"  # of the models; its first two numbers must be those of spaCy


@dataclass(frozen=True)
class ModelRelease:
    name: str
    size_mb: int  # unpacked
    licence: str

    @property
    def language(self) -> str:
        return self.name.partition("_")[0]


# The medium-sized model of each language that needs no further package.
MODEL_RELEASES = {
    release.name: release
    for release in (
        ModelRelease("ca_core_news_md", 68, "GNU GPL 3.0"),
        ModelRelease("da_core_news_md", 54, "CC BY-SA 4.0"),
        ModelRelease("de_core_news_md", 62, "MIT"),
        ModelRelease("el_core_news_md", 75, "CC BY-NC-SA 3.0"),
        ModelRelease("en_core_web_md", 57, "MIT"),
        ModelRelease("es_core_news_md", 54, "GNU GPL 3.0"),
        ModelRelease("fi_core_news_md", 79, "CC BY-SA 4.0"),
        ModelRelease("fr_core_news_md", 65, "LGPL-LR"),
        ModelRelease("hr_core_news_md", 76, "CC BY-SA 4.0"),
        ModelRelease("it_core_news_md", 54, "CC BY-NC-SA 3.0"),
        ModelRelease("lt_core_news_md", 56, "CC BY-SA 4.0"),
        ModelRelease("mk_core_news_md", 65, "CC BY-SA 4.0"),
        ModelRelease("nb_core_news_md", 54, "MIT"),
        ModelRelease("nl_core_news_md", 55, "CC BY-SA 4.0"),
        ModelRelease("pl_core_news_md", 64, "GNU GPL 3.0"),
        ModelRelease("pt_core_news_md", 54, "CC BY-SA 4.0"),
        ModelRelease("ro_core_news_md", 55, "CC BY-SA 4.0"),
        ModelRelease("sl_core_news_md", 77, "CC BY-SA 4.0"),
        ModelRelease("sv_core_news_md", 76, "CC BY-SA 4.0"),
    )
}


@dataclass(frozen=True)
class LocalModel:
    name: str
    version: str
    language: str
    licence: str
    directory: Path

    @property
    def size_mb(self) -> int:
        return round(sum(path.stat().st_size for path in self._list_files()) / 1e6)

    @property
    def fingerprint(self) -> str:
        """A digest of the files' paths, sizes and modification times."""
        parts = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in self._list_files()]
        return blake2b(repr(parts).encode(), digest_size=8).hexdigest()

    def _list_files(self) -> list[Path]:
        return sorted(path for path in self.directory.rglob("*") if path.is_file())


def get_models_directory() -> Path:
    return user_data_path("sensift", appauthor=False) / "models"


def find_release(language: str) -> ModelRelease | None:
    """Return the default model of `language`, if it has one."""
    return next((release for release in MODEL_RELEASES.values() if _is_for(release, language)), None)


def list_offered_models(language: str) -> dict[str, LocalModel | ModelRelease]:
    """Return by name the default model of `language`, and its other models in the data directory."""
    models: dict[str, LocalModel | ModelRelease] = {}
    if release := find_release(language):
        models[release.name] = find_local_model(release.name) or release
    for directory in sorted(get_models_directory().glob("[!.]*")):
        if (model := _read_model(directory)) and _is_for(model, language):
            models[directory.name] = model
    return models


def find_local_model(name: str) -> LocalModel | None:
    """Look for `name` in the data directory, among the installed packages, and then as a directory."""
    directories = []
    if name.isidentifier():
        directories.append(get_models_directory() / name)
        if spec := find_spec(name):
            directories += map(Path, spec.submodule_search_locations or ())
    try:
        return next(filter(None, map(_read_model, [*directories, Path(name).expanduser()])), None)
    except OSError, ValueError, RuntimeError:  # not a valid path
        return None


def resolve_model(name: str, language: str) -> LocalModel | ModelRelease:
    """Return the model `name`, or for "" the default of `language`. A `ModelRelease` needs a download."""
    language_name = get_language_name(language)
    default = find_release(language)
    if not (name := name or (default.name if default else "")):
        raise InputError(
            f"Sensift has no default spaCy model for {language_name}. Name the directory of a model.",
            cli_hint="Use --model.",
        )
    if not (model := find_local_model(name) or MODEL_RELEASES.get(name)):
        suggestion = f" The default for {language_name} is {default.name}." if default else ""
        raise InputError(
            f"“{name}” is neither an installed spaCy model nor a directory with config.cfg and meta.json."
            f"{suggestion}"
        )
    if not _is_for(model, language):
        raise InputError(
            f"The model {model.name} is for {get_language_name(model.language)}, not {language_name}."
        )
    return model


def _is_for(model: LocalModel | ModelRelease, language: str) -> bool:
    base_language = get_base_language(language)
    return model.language in ("xx", "nb" if base_language == "no" else base_language)  # xx is multilingual


def _read_model(directory: Path) -> LocalModel | None:
    """Read the metadata of a pipeline's directory, or of a model package, which contains that directory."""
    for candidate in (directory, *directory.glob(f"{directory.name}-[0-9]*")):
        if not (candidate / "config.cfg").is_file():
            continue
        try:
            meta = json.loads((candidate / "meta.json").read_bytes())
            return LocalModel(
                name=f"{meta['lang']}_{meta['name']}",
                version=str(meta["version"]),
                language=str(meta["lang"]),
                licence=str(meta.get("license") or "not stated"),
                directory=candidate.resolve(),
            )
        except OSError, ValueError, KeyError, TypeError:
            return None
    return None
