"""Fill numba's cache once, so that the tests' many processes do not each compile the same kernels."""

from sensift.core import resources
from sensift.importing.imports import import_corpus
from sensift.store.database import open_store
from sensift.web.warmup import warm_caches

if __name__ == "__main__":
    store = open_store()
    import_corpus(store, "sample", sorted((resources.PACKAGE_DIRECTORY / "sample").glob("sample.*")), "fr")
    warm_caches(store)
