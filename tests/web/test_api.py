import httpx
import pytest

from auctive.web.guard import Access


@pytest.fixture
def served(serve):
    project, address = serve(positive="yes")
    with httpx.Client(base_url=address.partition("?")[0], trust_env=False, timeout=90) as client:
        yield project, client


TOKEN = {"Authorization": "Bearer the-token"}
LABEL = {"row": 3, "label": "yes"}


def test_nothing_is_read_or_written_without_the_token_or_from_elsewhere(served):
    project, client = served
    port = client.base_url.port
    paths = ["", "api/project", "api/setup", "api/history", "api/download/labels.csv", "nowhere"]
    for headers in (
        {},
        {"Authorization": "Bearer the-tokeN"},
        {"Authorization": "Bearer the-ticket"},
        TOKEN | {"Origin": "http://elsewhere.example"},
        TOKEN | {"Origin": f"http://127.0.0.1:{port + 1}"},
        TOKEN | {"Origin": "null"},
        TOKEN | {"Host": f"elsewhere.example:{port}"},
    ):
        assert {client.get(path, headers=headers).status_code for path in paths} == {403}
        assert client.post("api/label", json=LABEL, headers=headers).status_code == 403
    assert not project.history()
    own = TOKEN | {"Origin": f"http://localhost:{port}", "Host": f"localhost:{port}"}
    assert client.post("api/label", json=LABEL, headers=own).json()["counts"]["labelled"] == 1


def test_the_ticket_works_once_and_every_answer_has_the_policy(served):
    _, client = served
    answers = [client.get("?ticket=the-ticket", follow_redirects=True) for _ in range(2)]
    answers += [client.get("static/main.js"), client.get("static/%2e%2e/api.py")]
    assert [answer.status_code for answer in answers] == [200, 403, 200, 404]
    for answer in answers:
        policy = answer.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy


@pytest.mark.parametrize(
    ("listening", "host", "known"),
    [
        ("127.0.0.1", "[::1]:80", True),
        ("127.0.0.1", "127.0.0.1.example", False),
        ("127.0.0.1", "[", False),
        ("127.0.0.2", "127.0.0.2:80", True),
        ("127.0.0.2", "localhost", False),
        ("0.0.0.0", "192.0.2.7:80", True),
        ("0.0.0.0", "elsewhere.example", False),
        ("0.0.0.0", "", False),
    ],
)
def test_host_names(listening, host, known):
    assert Access(listening).knows(host) == known


def test_a_tool_can_drive_it_and_sees_no_score(served):
    project, client = served
    client.headers.update(TOKEN)
    for label in ("yes", "no", "yes"):
        card = client.post("api/next").json()["rows"][0]
        assert set(card) == {"row", "cells", "chosen_after"}
        assert list(card["cells"]) == ["order", "amount", "region"]
        body = {"row": card["row"], "label": label, "key": str(card["row"])}
        twice = [client.post("api/label", json=body).json()["repeated"] for _ in range(2)]
        assert twice == [False, True]
    undone = client.post("api/undo").json()["undone"]
    assert undone == [{"row": card["row"], "label": "yes"}]
    assert client.get("api/history?label=no").json()["total"] == 1
    assert len(project.labels) == 2
    assert client.get("api/download/ranking.csv").text.count("\n") == 201


def test_bad_requests_are_explained_and_record_nothing(served):
    project, client = served
    client.headers.update(TOKEN)
    for path, body, why in [
        ("label", b"{", "JSON object"),
        ("label", b"[]", "JSON object"),
        ("label", rb'{"row": 1, "label": "yes", "note": "\ud800"}', "JSON object"),
        ("label", b'{"row": 1}', "needs label"),
        ("label", b'{"row": true, "label": "yes"}', "whole number"),
        ("label", b'{"row": 200, "label": "yes"}', "no row 200"),
        ("label", b'{"row": 1, "label": ["yes"]}', "must be text"),
        ("label", b'{"row": 1, "label": "yes", "who": " "}', "A name needs"),
        ("label", b" " * 2_000_001, "up to 2,000,000"),
        ("next", b'{"have": [[]]}', "list of numbers"),
        ("setup", b'{"classes": ["a"]}', "two classes"),
        ("setup", b'{"classes": ["a", "b"], "goal": "win"}', "no goal"),
        ("download/ranking.csv", None, "two classes"),
        ("download/labels.exe", None, "End the name in"),
        ("download/secrets.csv", None, "no download"),
        ("history?limit=-1", None, "whole number"),
    ]:
        answer = client.request("POST" if body else "GET", f"api/{path}", content=body)
        assert answer.is_client_error and why in answer.json()["error"], (path, body)
    assert not project.history()
