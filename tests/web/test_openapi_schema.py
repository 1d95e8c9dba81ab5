"""schemathesis sends generated requests to every operation of the OpenAPI schema."""

import os

import httpx
import schemathesis
import tiny_corpus
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from live_server import run_live_server
from schemathesis import GenerationMode

from sensift.accounts.credentials import create_api_token
from sensift.accounts.users import add_user
from sensift.store.corpora import list_corpora
from sensift.store.versions import publish_corpus

EXISTING_PATH_PARAMETERS = {"name": "tiny", "query": "payer"}


def collect_server_errors(store, token, example_count):
    """Return the 5xx responses by operation. Half of the requests name an existing word, to avoid 404."""
    headers = {"Authorization": f"Bearer {token}"}
    errors = {}
    statuses = set()
    with run_live_server(store) as base_url:
        schema = schemathesis.openapi.from_dict(
            httpx.get(f"{base_url}/api/openapi.json", headers=headers).json()
        )
        for operation in (result.ok() for result in schema.get_all_operations()):
            if not list_corpora(store):
                publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])
            cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

            @settings(
                max_examples=example_count, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
            )
            @given(cases, st.booleans())
            def send_case(case, uses_generated_path):
                if not uses_generated_path:
                    case.path_parameters = {
                        name: EXISTING_PATH_PARAMETERS.get(name, value)
                        for name, value in (case.path_parameters or {}).items()
                    }
                response = case.call(base_url=base_url, headers=headers)
                statuses.add((case.operation.label, response.status_code))
                if response.status_code >= 500:
                    errors[case.operation.label] = case.as_curl_command(), response.text

            send_case()
    assert len({label for label, status in statuses if status < 300}) > 15
    assert 401 not in {status for _, status in statuses}
    return errors


def test_no_operation_gives_a_server_error(any_store, fast_password_hashing, monkeypatch):
    monkeypatch.setenv("SENSIFT_JOBS", "worker")  # jobs are queued, and no worker runs them
    token = create_api_token(any_store, add_user(any_store, "ada", "a long password").name, "test")
    assert collect_server_errors(any_store, token, int(os.environ.get("SENSIFT_TEST_EXAMPLES", 4))) == {}
