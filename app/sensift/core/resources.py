"""Locate the templates, static files and migrations."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parents[1]


def get_resource_directory(name: str) -> Path:
    """Return the directory `name`: inside the package in a wheel, or at the root of a checkout."""
    return (
        PACKAGE_DIRECTORY / name
        if (PACKAGE_DIRECTORY / name).is_dir()
        else PACKAGE_DIRECTORY.parents[1] / name
    )
