"""The `SENSIFT_*` environment variables. Each function reads its variable on every call."""

import os

from sensift.errors import InputError


def get_database_url() -> str:
    """Return `SENSIFT_DATABASE_URL`, or "" for the default SQLite store."""
    return os.environ.get("SENSIFT_DATABASE_URL", "")


def make_child_environment(database_url: str) -> dict[str, str]:
    """Return the environment for a child process that must open the store at `database_url`."""
    return os.environ | {"SENSIFT_DATABASE_URL": database_url}


def get_thread_limit() -> int | None:
    """Return `SENSIFT_THREADS`, or None for one thread per core."""
    if not (value := os.environ.get("SENSIFT_THREADS")):
        return None
    if not (value.isdecimal() and int(value)):
        raise InputError(f"SENSIFT_THREADS must be a whole number from 1, or unset, not “{value}”.")
    return int(value)


def set_thread_limit(thread_count: int) -> None:
    """Set `SENSIFT_THREADS` for this process and its children."""
    os.environ["SENSIFT_THREADS"] = str(thread_count)


def get_public_url() -> str:
    """Return `SENSIFT_PUBLIC_URL`, the URL of the reverse proxy, or "" without one."""
    return os.environ.get("SENSIFT_PUBLIC_URL", "").strip()


def get_dask_address() -> str:
    """Return `SENSIFT_DASK_ADDRESS`, or "" to use local processes."""
    return os.environ.get("SENSIFT_DASK_ADDRESS", "")


def get_opus_url() -> str:
    """Return `SENSIFT_OPUS_URL`: the URL of the OPUS API, "off", or "" for the default."""
    return os.environ.get("SENSIFT_OPUS_URL", "")


def get_spacy_models_url() -> str:
    """Return `SENSIFT_SPACY_MODELS_URL`: the URL of spaCy's model releases, "off", or "" for the default."""
    return os.environ.get("SENSIFT_SPACY_MODELS_URL", "")


def get_launcher_path() -> str:
    """Return `SENSIFT_LAUNCHER`: the path of the `run` script that started this process, or ""."""
    return os.environ.get("SENSIFT_LAUNCHER", "")


def uses_external_worker() -> bool:
    """Return whether `SENSIFT_JOBS` leaves queued jobs to `sensift worker`."""
    return os.environ.get("SENSIFT_JOBS") == "worker"
