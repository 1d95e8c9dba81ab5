"""Snapshots of the names and results that users' programs depend on.

After an intended change, rewrite the files in `snapshots/` and review their diff:

    SENSIFT_UPDATE_SNAPSHOTS=1 pytest tests/test_snapshots.py
"""

import json
import os
import shlex
from pathlib import Path

import typer
from fastapi.routing import iter_route_contexts
from typer.testing import CliRunner

from sensift.cli import app

SNAPSHOT_DIRECTORY = Path(__file__).parent / "snapshots"
CORPUS_URL = "/api/corpora/sample"
WORD_URL = f"{CORPUS_URL}/words/payer"


def assert_matches_snapshot(name, lines):
    path = SNAPSHOT_DIRECTORY / f"{name}.txt"
    if os.environ.get("SENSIFT_UPDATE_SNAPSHOTS"):
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
    assert lines == path.read_text(encoding="utf-8").splitlines()


def run_json_command(command):
    result = CliRunner().invoke(app, [*shlex.split(command), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def format_keys(*values):
    """Return the nested keys of JSON `values` as `{a b{c}}`, merged over all values and list items."""
    if any(isinstance(value, list) for value in values):
        return format_keys(*(item for value in values if isinstance(value, list) for item in value))
    objects = [value for value in values if isinstance(value, dict)]
    keys = sorted({key for value in objects for key in value})
    parts = [key + format_keys(*(value.get(key) for value in objects)) for key in keys]
    return f"{{{' '.join(parts)}}}" if parts else ""


def iter_command_lines(command, name):
    options = ["/".join(parameter.opts) for parameter in command.params if parameter.opts[0][0] == "-"]
    yield " ".join([name, *sorted(options)])
    for child_name, child in sorted(getattr(command, "commands", {}).items()):
        yield from iter_command_lines(child, f"{name} {child_name}")


def list_body_fields(schema, components):
    if "$ref" in schema:
        schema = components[schema["$ref"].rpartition("/")[2]]
    variants = [name for variant in schema.get("anyOf", []) for name in list_body_fields(variant, components)]
    return [*schema.get("properties", []), *variants]


def list_parameters(dependant):
    names = {field.alias for field in dependant.query_params + dependant.body_params}
    return names.union(*map(list_parameters, dependant.dependencies))


def test_command_and_option_names():
    assert_matches_snapshot("commands", list(iter_command_lines(typer.main.get_command(app), "sensift")))


def test_openapi_paths_and_parameters(client):
    schema = client.get("/api/openapi.json").json()
    lines = []
    for path, operations in sorted(schema["paths"].items()):
        for method, operation in sorted(operations.items()):
            names = [each["name"] for each in operation.get("parameters", []) if each["in"] != "path"]
            for body in operation.get("requestBody", {}).get("content", {}).values():
                fields = list_body_fields(body["schema"], schema["components"]["schemas"])
                names += [f"body.{field}" for field in fields]
            lines.append(" ".join([method.upper(), path, *sorted(names)]))
    assert_matches_snapshot("openapi", lines)


def test_page_paths_and_parameters(client):
    lines = []
    for route in iter_route_contexts(client.app.routes):
        if getattr(route, "dependant", None) and not route.include_in_schema:
            lines.append(
                " ".join([route.path, *sorted(route.methods), *sorted(list_parameters(route.dependant))])
            )
    assert_matches_snapshot("pages", sorted(lines))


def test_csv_header(sample_store, client):
    text = client.get(f"{WORD_URL}/export?format=csv").content.decode("utf-8-sig")
    assert_matches_snapshot("csv_header", text.splitlines()[0].split(","))


def test_analyse_results_on_sample(sample_store):
    """One line per use: position, form, status, English words, and the paper's `supercluster.cluster`.

    The default preset must return the same uses. Its cluster numbers depend on floating-point rounding.
    """
    use_format = "{row}.{token} {form} {status} {translations[en]}"
    paper_records = run_json_command("analyse sample payer --preset paper")
    lines = [(use_format + " {supercluster}.{cluster}").format_map(record) for record in paper_records]
    assert_matches_snapshot("analyse", lines)

    default_records = run_json_command("analyse sample payer")
    assert [use_format.format_map(record) for record in default_records] == [
        use_format.format_map(record) for record in paper_records
    ]
    for key in ("supercluster", "cluster"):
        numbers = {record[key] for record in default_records}
        assert len(numbers) > 1
        assert numbers == set(range(1, len(numbers) + 1))
    nested_clusters = {(record["supercluster"], record["cluster"]) for record in default_records}
    assert len(nested_clusters) == len({cluster for _, cluster in nested_clusters})


def test_json_keys(sample_store, client):
    first_use = run_json_command("analyse sample payer")[0]
    use_id = f"{first_use['row']}.{first_use['token']}"
    commands = [
        "analyse sample payer",
        "classes sample",
        "compare sample payer --side 2024",
        "corpora",
        "evaluate sample payer|glisser",
        "jobs",
        "scan sample",
    ]
    lines = [f"sensift {command} {format_keys(run_json_command(command))}" for command in commands]

    request_bodies = {
        "assignments?supercluster=1": {"sense": "new", "name": "pay"},
        f"flags?use={use_id}": {"flag": "example", "note": "a note"},
    }
    for path, body in request_bodies.items():
        response = client.post(f"{WORD_URL}/{path}", json=body).raise_for_status()
        lines.append(f"POST {WORD_URL}/{path} {format_keys(response.json())}")

    corpus_paths = ["", "/classes", "/flags", "/report", "/scan", "/suggestions?q=pa", "/translations/en/pay"]
    word_paths = [
        *("", "/class", "/clusters/1", "/compare?side=2024", f"/context?use={use_id}", "/entry", "/export"),
        *(
            "/findings",
            "/history",
            "/next",
            "/pictures",
            "/rare",
            "/revise",
            "/senses",
            "/superclusters/1",
            "/team",
            "/uses",
        ),
    ]
    urls = ["/api/corpora", "/api/jobs", "/api/team"]
    urls += [CORPUS_URL + path for path in corpus_paths] + [WORD_URL + path for path in word_paths]
    for url in urls:
        document = client.get(url).raise_for_status().json()
        if url.endswith("/export"):  # anchor keys contain the random stamp of the corpus version
            work = document["words"][0]["work"]
            work["anchors"] = list(work["anchors"].values())
        lines.append(f"GET {url} {format_keys(document)}")
    assert_matches_snapshot("json_keys", lines)
