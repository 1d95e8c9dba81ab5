"""The OpenAPI schema, as a page."""

from fastapi import APIRouter, Request, Response

from sensift.web.rendering import render_page

router = APIRouter(include_in_schema=False)


@router.get("/docs")
@router.get("/api")
@router.get("/api/docs")
def show_api_docs(request: Request) -> Response:
    return render_page(request, "api.html", schema=request.app.openapi())
