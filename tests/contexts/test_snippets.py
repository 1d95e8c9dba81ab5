import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from sensift.contexts.search_results import SearchResult, SearchResultTranslation, read_search_results
from sensift.contexts.snippets import cluster_search_results
from sensift.errors import InputError
from sensift.web.app import create_app

JAGUARS = """id\tquery\turl\ttitle\tsnippet
c1\tjaguar\thttps://motors.example/xj\tJaguar cars\tA luxury saloon with a V8 engine
c2\tjaguar\thttps://dealer.example/\tUsed Jaguar cars\tThe engine and gearbox of each saloon are checked
c3\tjaguar\tjavascript:alert(1)\tClassic cars <script>\tRestoring the engine of a Jaguar
a1\tjaguar\thttps://zoo.example/?a=1&copy=2\tThe <b>jaguar</b> &amp;amp; its prey\tA big cat of the rainforest
a2\tjaguar\thttps://wild.example/\tJaguars\tThis cat hunts its prey in the rainforest
g1\tjaguar\t\tFender Jaguar\tAn electric guitar
"""


@pytest.fixture
def jaguars(tmp_path):
    (tmp_path / "results.tsv").write_text(JAGUARS)
    return tmp_path / "results.tsv"


def test_groups_labels_and_the_diversified_order(run_cli, jaguars):
    rows = run_cli("snippets", jaguars, "--json")
    assert [(row["id"], row["cluster"]) for row in rows] == [
        ("c1", 1),
        ("c2", 1),
        ("c3", 1),
        ("a1", 2),
        ("a2", 2),
        ("g1", 3),
    ]
    assert [set(rows[index]["label"].split(", ")) for index in (0, 3, 5)] == [
        {"cars", "engine", "saloon"},
        {"cat", "prey", "rainforest"},
        {"Fender Jaguar"},
    ]
    order = [row["id"] for row in run_cli("snippets", jaguars, "--diversified", "--json")]
    assert order == ["c1", "a1", "g1", "c2", "a2", "c3"]
    assert any("Fender Jaguar" in line for line in run_cli("snippets", jaguars))


def test_html_is_unescaped_and_url_is_preserved(jaguars):
    result = read_search_results(jaguars)[3]
    assert (result.title, result.url) == ("The jaguar & its prey", "https://zoo.example/?a=1&copy=2")


def test_translations_cluster_snippets_without_shared_words(tmp_path):
    (path := tmp_path / "results.csv").write_text(
        "id,query,url,title,snippet,Snippet (it)\n"
        "1,snow leopard,,,protection of the species,tutela del leopardo\n"
        "2,snow leopard,,,a system against malware,un sistema contro il malware\n"
        "3,snow leopard,,,the law guards it,la legge tutela il leopardo\n"
    )
    results = read_search_results(path)
    assert results[0].translations == {"it": SearchResultTranslation(snippet="tutela del leopardo")}
    assert [group.members for group in cluster_search_results(results)[0].groups] == [[0, 2], [1]]
    assert (
        len(cluster_search_results([result._replace(translations={}) for result in results])[0].groups) == 3
    )


texts = st.lists(st.sampled_from(["the", "cat", "car", "q", "!", "猫"]), max_size=4).map(" ".join)


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=8), st.none() | st.integers(1, 9))
def test_every_result_is_ranked_once(parts, k):
    [grouping] = cluster_search_results(
        [SearchResult(str(n), "q", "", *part) for n, part in enumerate(parts)], k
    )
    assert sorted(record["rank"] for record in grouping.to_records()) == list(range(1, len(parts) + 1))
    assert all(group.label for group in grouping.groups)
    assert not k or len(grouping.groups) == min(k, len(parts))


def test_result_count_limits(jaguars):
    with pytest.raises(InputError, match="limit of 5 rows"):
        read_search_results(jaguars, limit=5)
    with pytest.raises(InputError, match="limit of 2,000 results"):
        cluster_search_results(read_search_results(jaguars) * 400)


@pytest.fixture
def client(store):
    return TestClient(create_app(store), base_url="http://127.0.0.1")


def test_snippets_page_and_api(client, run_cli, jaguars):
    assert 'type="file"' in client.get("/snippets").text
    upload = {"files": {"file": ("results.tsv", JAGUARS)}, "data": {"k": "", "corpus": ""}}
    page = client.post("/snippets", **upload).text
    assert "6 results in 3 groups" in page
    assert 'href="https://wild.example/"' in page
    assert 'href="javascript' not in page
    assert "Classic cars &lt;script&gt;" in page
    [json_result] = client.post("/api/snippets", **upload).json()
    assert json_result["results"] == run_cli("snippets", jaguars, "--json")
    assert [group["ids"] for group in json_result["groups"]] == [["c1", "c2", "c3"], ["a1", "a2"], ["g1"]]


def test_snippets_page_reports_missing_columns(client):
    response = client.post("/snippets", files={"file": ("mine.csv", "id,query,title\n1,a,b\n")})
    assert response.status_code == 400
    assert "mine.csv has no column named url, snippet" in response.text
