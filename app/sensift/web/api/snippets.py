"""Clustering an uploaded file of search results. The file is not stored."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, UploadFile

from sensift.contexts.search_results import read_search_results
from sensift.contexts.snippets import QueryClustering, cluster_search_results
from sensift.discovery.snippet_mapping import map_results_to_senses
from sensift.store.corpora import open_corpus
from sensift.web.dependencies import BLANK_AS_NONE, StoreDep
from sensift.web.schemas.corpora import QueryClusteringResponse, SnippetClusterResponse, SnippetResultResponse
from sensift.web.uploads import save_temporary_upload

router = APIRouter(tags=["Search results"])

MAX_SEARCH_RESULTS = 20_000  # the command line accepts larger files

OptionalTextField = Annotated[str | None, BLANK_AS_NONE, Form()]
OptionalIntField = Annotated[int | None, BLANK_AS_NONE, Form()]


def cluster_uploaded_results(
    store: StoreDep,
    file: UploadFile,
    corpus: OptionalTextField = None,
    language: OptionalTextField = None,
    k: OptionalIntField = None,
) -> list[QueryClustering]:
    with save_temporary_upload(file) as path:
        results = read_search_results(path, file.filename or "The file", MAX_SEARCH_RESULTS)
    if corpus:
        return map_results_to_senses(open_corpus(store, corpus), results, language, k)
    return cluster_search_results(results, k)


def _serialize_clustering(clustering: QueryClustering) -> QueryClusteringResponse:
    clusters = [
        SnippetClusterResponse(
            cluster=number, label=label, ids=[clustering.results[member].id for member in members]
        )
        for number, (label, members, _) in enumerate(clustering.groups, 1)
    ]
    return QueryClusteringResponse(
        query=clustering.query,
        note=clustering.note,
        groups=clusters,
        results=[SnippetResultResponse(**record) for record in clustering.to_records()],
    )


@router.post("/api/snippets")
def cluster_snippets(
    clusterings: Annotated[list[QueryClustering], Depends(cluster_uploaded_results)],
) -> list[QueryClusteringResponse]:
    """Cluster a table of id, query, url, title and snippet. `rank` gives the diversified order."""
    return [_serialize_clustering(clustering) for clustering in clusterings]
