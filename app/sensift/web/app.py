"""The web application."""

import mimetypes
from importlib.resources import files

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from sensift import __version__
from sensift.core import resources
from sensift.store.database import Store
from sensift.web.api.routers import API_ROUTERS
from sensift.web.middleware.access_control import install_access_control
from sensift.web.middleware.error_handlers import install_error_handlers
from sensift.web.middleware.escaped_slashes import EscapedSlashMiddleware
from sensift.web.pages.routers import PAGE_ROUTERS
from sensift.web.schemas.base import ErrorResponse

# Windows takes these from its registry, which may say `text/plain`. A browser then refuses the file.
STATIC_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(store: Store) -> FastAPI:
    for suffix, media_type in STATIC_MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    # FastAPI's own documentation pages load scripts from other hosts, so `pages/api_docs.py` replaces them.
    app = FastAPI(
        title="Sensift",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        openapi_url="/api/openapi.json",
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.store = store
    app.state.pending_tokens = {}  # session id -> new API token, until the account page has shown it
    app.mount("/static/htmx", StaticFiles(directory=str(files("js_lib_htmx") / "static" / "htmx")))
    app.mount("/static", StaticFiles(directory=resources.get_resource_directory("static")))
    for router in PAGE_ROUTERS:
        app.include_router(router)
    for router in API_ROUTERS:
        app.include_router(router, responses={"4XX": {"model": ErrorResponse}})
    install_error_handlers(app)
    app.add_middleware(EscapedSlashMiddleware)
    install_access_control(app, store)
    return app
