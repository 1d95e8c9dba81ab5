"""The routers of the JSON API, in matching order."""

from sensift.web.api import (
    accounts,
    corpora,
    dictionary,
    discovery,
    entry,
    export,
    imports,
    jobs,
    review,
    scan,
    sketch,
    snippets,
    tagging,
    team,
    users,
    word_classes,
    word_lists,
    words,
)

API_ROUTERS = (
    accounts.router,
    corpora.router,
    dictionary.router,
    discovery.router,
    entry.router,
    export.router,
    imports.router,
    jobs.router,
    review.router,
    scan.router,
    sketch.router,
    snippets.router,
    tagging.router,
    team.router,
    users.router,
    word_classes.router,
    word_lists.router,
    words.router,
    words.fallback_router,  # last: it matches any path after /words/, for a query with an unescaped slash
)
