"""The routers of the pages, in matching order."""

from sensift.web.pages import (
    accounts,
    api_docs,
    charts,
    comparison,
    corpora,
    entry,
    imports,
    jobs,
    restore,
    reverse_lookup,
    scan,
    snippets,
    tagging,
    team,
    users,
    word_classes,
    word_fragments,
    words,
)

PAGE_ROUTERS = (
    accounts.router,
    api_docs.router,
    charts.router,
    comparison.router,
    corpora.router,
    entry.router,
    imports.router,
    jobs.router,
    restore.router,
    reverse_lookup.router,
    scan.router,
    snippets.router,
    tagging.router,
    team.router,
    users.router,
    word_classes.router,
    word_fragments.router,
    words.router,
    words.fallback_router,  # last: it matches any path after /words/, for a query with an unescaped slash
)
