"""Finding an encoder's files in a directory or in the Hugging Face cache, and downloading them."""

import json
from dataclasses import dataclass
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from sensift.errors import InputError

RECOMMENDED_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MODEL_FILES = "model.onnx", "onnx/model.onnx", "model.safetensors"  # the first that exists is used
SUPPORTED_MODEL_TYPES = "bert", "roberta", "xlm-roberta", "camembert"  # for `model.safetensors`
REQUIRED_MODULES = "diskcache", "huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"


@dataclass(frozen=True)
class EncoderFiles:
    name: str
    directory: Path
    model: Path

    @property
    def fingerprint(self) -> str:
        """A digest of the files' paths, sizes and modification times."""
        paths = self.model.resolve(), (self.directory / "tokenizer.json").resolve()
        parts = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
        return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def get_encoder_cache_directory() -> Path:
    return platformdirs.user_cache_path("sensift", appauthor=False) / "encoder"


def find_encoder_files(name: str, *, allow_download: bool = False) -> EncoderFiles:
    """Locate `name`: a directory, or a Hugging Face model."""
    if not _is_extra_installed():
        raise InputError("--encoder needs Sensift's `encoder` extra: pip install 'sensift[encoder]'.")
    directory = Path(name).expanduser()
    if not directory.is_dir():
        if name.startswith((".", "/", "~")) or name.count("/") > 1 or "\\" in name or directory.exists():
            raise InputError(f"The encoder {name} is not a directory.")
        if cached_directory := _find_cached_directory(name):
            directory = cached_directory
        elif allow_download:
            directory = _download_model(name)
        else:
            raise InputError(f"The encoder {name} is not a directory, and has not been downloaded.")
    if not (model := _find_model_file(directory)):
        raise InputError(f"The encoder {name} needs tokenizer.json and one of {', '.join(MODEL_FILES)}.")
    return EncoderFiles(name, directory, model)


def list_downloaded_encoders() -> list[str]:
    """Return the sorted names of the BERT-family models in the Hugging Face cache."""
    if not _is_extra_installed():
        return []
    from huggingface_hub import constants

    # `scan_cache_dir` would stat every file of every model and data set.
    repositories = Path(constants.HF_HUB_CACHE).glob("models--*")
    names = sorted(path.name.removeprefix("models--").replace("--", "/") for path in repositories)
    return [
        name
        for name in names
        if (directory := _find_cached_directory(name))
        and _read_model_type(directory) in SUPPORTED_MODEL_TYPES
    ]


def validate_downloaded_encoder(name: str | None) -> None:
    """Raise InputError for a `name` that a web request may not use: a path, or a model to download."""
    if name and name not in (names := list_downloaded_encoders()):
        raise InputError(
            f"The encoder “{name[:200]}” is not installed on this server. "
            + (f"Choose from {', '.join(names)}." if names else "An administrator can download one.")
        )


def _is_extra_installed() -> bool:
    return all(map(find_spec, REQUIRED_MODULES))


def _read_model_type(directory: Path) -> str | None:
    try:
        return str(json.loads((directory / "config.json").read_bytes())["model_type"])
    except OSError, ValueError, KeyError, TypeError:
        return None


def _find_model_file(directory: Path) -> Path | None:
    model_paths = [directory / name for name in MODEL_FILES if (directory / name).is_file()]
    return model_paths[0] if model_paths and (directory / "tokenizer.json").is_file() else None


def _find_cached_directory(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, "tokenizer.json")
    except ValueError:  # not a valid repository name
        return None
    return Path(cached).parent if isinstance(cached, str) and _find_model_file(Path(cached).parent) else None


def _download_model(name: str) -> Path:
    """Download the model into the Hugging Face cache, and return its directory."""
    from huggingface_hub import list_repo_files, snapshot_download

    try:
        published = list_repo_files(name)
        model = [file + "*" for file in MODEL_FILES if file in published][:1]  # and its external weights
        return Path(snapshot_download(name, allow_patterns=["config.json", "tokenizer.json", *model]))
    except Exception as error:  # the hub's client passes on the errors of whichever HTTP library it uses
        raise InputError(
            f"The encoder {name} is not a directory, and cannot be fetched from the model hub "
            f"({str(error).strip().splitlines()[0]}). Check the name and the connection, "
            f"or try {RECOMMENDED_MODEL}."
        ) from error
