"""The OpenAPI schema describes the shape of every JSON response."""


def has_named_model(schema):
    """Return whether `schema` is a reference to a model, or a list or union of such references."""
    if "anyOf" in schema:
        return all(has_named_model(variant) for variant in schema["anyOf"] if variant != {"type": "null"})
    return "$ref" in schema.get("items", schema)


def test_every_json_response_has_a_model(client):
    paths = client.get("/api/openapi.json").json()["paths"]
    schemas = {
        f"{method} {path} {status}": response["content"]["application/json"].get("schema", {})
        for path, operations in paths.items()
        for method, operation in operations.items()
        for status, response in operation["responses"].items()
        if status != "204" and not path.endswith("/export")  # exports are file downloads
    }
    assert "get /api/corpora 200" in schemas
    assert [label for label, schema in schemas.items() if not has_named_model(schema)] == []
