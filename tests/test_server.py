"""Who may call the server, and what it keeps when it is killed."""

import gzip
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from serving import serving

from sensownik.web import limits

LABEL = {"lemma": "zamek", "sense": "zamek-2", "left": "Klucz tkwi w ", "word": "zamku", "right": "."}


@pytest.mark.parametrize(
    "host",
    ["evil.example", "localhost.evil.example", "127.0.0.1.evil.example:80", "10.0.0.1", "a@localhost", ""],
)
def test_a_foreign_host_is_refused_and_told_nothing(client, host):
    for path in ("/", "/api/labels", "/api/health"):
        answer = client.get(path, headers={"host": host})
        assert answer.status_code == 400
        assert "Ala" not in answer.text
        assert "starter" not in answer.text


def test_loopback_is_served_by_any_of_its_names(client):
    for host in ("localhost:8000", "LOCALHOST", "127.0.0.1:9", "[::1]:8000"):
        answer = client.get("/", headers={"host": host})
        assert answer.status_code == 200
        assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://evil.example"},
        {"origin": "null"},
        {"origin": "http://localhost:9999"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_cannot_write(client, zamek, headers):
    assert client.post("/api/labels", json=LABEL, headers=headers).status_code == 403
    assert client.post("/corpora/made/remove", headers=headers).status_code == 403
    assert (zamek.labels(), len(client.get("/api/corpora").json())) == ([], 1)
    own = {"origin": "http://localhost", "sec-fetch-site": "same-origin"}
    assert client.post("/api/labels", json=LABEL, headers=own).status_code == 200


def test_another_site_may_link_to_a_page_but_not_embed_one(client):
    statuses = [
        client.get("/words", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": each}).status_code
        for each in ("document", "iframe", "image", "script")
    ]
    assert statuses == [200, 403, 403, 403]


def test_no_request_names_a_file(client, home, tmp_path, samples):
    (tmp_path / "secret.txt").write_text("tajemnica")
    secret, wordnet = str(tmp_path / "secret.txt"), str(samples / "mini.xml")
    for field in ("settings", "domains", "encoder", "path"):
        assert client.post("/api/tag", json={"text": "zamek", field: secret}).status_code == 422
    assert (
        client.post("/api/tag", json={"text": "zamek"}, params={"wordnet": "../wordnets/starter"}).status_code
        == 400
    )
    assert (
        client.get(
            "/api/concordance", params={"query": "zamek", "corpus": str(home / "corpora" / "made")}
        ).status_code
        == 400
    )
    assert client.get("/static/%2e%2e/app.py").status_code == 404
    for form in ({"release": wordnet}, {"files": wordnet}):
        assert "Choose a file" in client.post("/wordnets", data=form).json()["error"]
    assert "Choose a file" in client.post("/corpora", data={"name": "a", "files": secret}).json()["error"]
    assert client.post("/corpora", data={"name": "../a"}, files={"files": ("a.txt", b"x")}).status_code == 400
    page = client.get(client.post("/read", files={"files": (secret, b"Mam zamek.")}).json()["go"]).text
    assert "secret.txt" in page
    assert "tajemnica" not in page
    assert str(tmp_path) not in page


def test_what_is_past_a_limit_is_refused(client):
    def refusal(answer):
        return answer.status_code, answer.json()["error"]

    large = b" " * (limits.BODY + 1)
    json = {"content-type": "application/json"}
    assert refusal(client.post("/api/tag", content=large, headers=json)) == (
        413,
        "This is past the limit of 8 MB. Send it in smaller parts.",
    )
    assert client.post("/api/tag", content=iter([large]), headers=json).status_code == 413  # with no length
    assert client.post("/corpora", headers={"content-length": str(limits.UPLOAD + 1)}).status_code == 413
    assert "1000000 characters" in refusal(client.post("/api/tag", json={"text": "a" * 1_000_001}))[1]
    assert client.post("/api/tag/batch", json={"texts": ["a" * 600_000] * 2}).status_code == 413
    assert client.post("/api/tag/batch", json={"texts": [""] * 1001}).status_code == 422
    bomb = gzip.compress(b"a " * limits.READING)
    assert "at most 5 MB" in refusal(client.post("/read", files={"files": ("a.txt.gz", bomb)}))[1]
    for body in (b"[" * 200_000, b'{"text": "\\ud800"}', b"\xff", b"[]"):
        assert client.post("/api/tag", content=body, headers=json).status_code in (400, 422)


def test_any_other_address_needs_a_token(home, starter):
    with serving(home, "--host", "0.0.0.0", "--allow-host", "lab.example") as (_, printed):
        url, token = httpx.URL(printed), httpx.URL(printed).params["token"]
        with httpx.Client(base_url=f"http://127.0.0.1:{url.port}", trust_env=False, timeout=60) as client:
            assert client.get("/api/health").json() == {"status": "ok"}
            for path in ("/", "/api/labels", "/api/openapi.json", "/?token=wrong", "/api/health/../labels"):
                assert client.get(path).status_code == 401
            assert "Ala" not in client.get("/").text
            assert (
                client.post("/api/labels", json=LABEL, headers={"authorization": "Bearer x"}).status_code
                == 401
            )
            bearer = {"authorization": f"Bearer {token}"}
            statuses = [
                client.get("/api/labels", headers=bearer | {"host": host}).status_code
                for host in ("lab.example", "192.0.2.1", "evil.example")
            ]
            assert statuses == [200, 200, 400]
            assert client.get("/words", params={"token": token}).headers["location"] == "/words"
            assert client.get("/words").status_code == 200


def test_a_weak_token_and_a_busy_port_are_named(run, starter, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = run("serve", "--port", taken.getsockname()[1])
    assert (busy.returncode, "Choose another --port" in busy.stderr) == (1, True)
    monkeypatch.setenv("SENSOWNIK_TOKEN", "secret")
    assert "16 or more" in run("serve", "--port", 0).stderr


def test_many_clients_get_the_same_answers_and_a_kill_loses_no_label(home, zamek, uses):
    texts, acknowledged, enough = ["".join(text) for _, *text in uses[:40]], [], threading.Event()
    with serving(home) as (process, url), httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        assert url.startswith("http://127.0.0.1:")

        def tag(text):
            return client.post("/api/tag", json={"text": text, "ranking": True}).raise_for_status().content

        def label(writer):
            for number in range(10_000):
                left = f"Klucz {writer} {number} tkwi w "
                try:
                    client.post("/api/labels", json=LABEL | {"left": left}).raise_for_status()
                except httpx.TransportError:
                    return
                acknowledged.append(left)
                if len(acknowledged) > 40:
                    enough.set()

        with ThreadPoolExecutor(16) as pool:
            assert list(pool.map(tag, texts * 4)) == list(map(tag, texts)) * 4
            racing = [LABEL | {"sense": f"zamek-{number}"} for number in (1, 2, 3)]
            assert sorted(
                pool.map(lambda body: client.post("/api/labels", json=body).status_code, racing)
            ) == [200, 409, 409]
            writers = [pool.submit(label, number) for number in range(4)]
            assert enough.wait(60)
            process.kill()
            for writer in writers:
                writer.result()
    assert set(acknowledged) <= {each.context.left for each in zamek.labels()}
