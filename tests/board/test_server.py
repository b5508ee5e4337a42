"""`awale board`, through its own socket on loopback."""

import http.client
import json
import os
import random
import re
import signal
import socket
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from awale import Kalah, Oware, Tablebase, read_games, write_games
from helpers import command, needs, python
from samples import letters, random_game
from serving import serving

needs("uvicorn")

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.view = self.receive()["view"]

    def receive(self):
        return json.loads(self.socket.recv(60))

    def send(self, action, **more):
        """Waits until the board is ready again."""
        self.socket.send(json.dumps({"action": action, "revision": self.view["revision"], **more}))
        while (view := self.receive()["view"])["busy"]:
            pass
        self.view = view


@contextmanager
def tab_of(server):
    address = server.address.replace("http", "ws", 1).replace("/?", "/socket?")
    with connect(address, proxy=None) as socket:
        yield Tab(socket)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("board")
    (folder / "club.ogn").write_text("1. F f")
    with serving(folder, "club.ogn") as server:
        yield server


def get(server, target, headers=None):
    connection = http.client.HTTPConnection(urlsplit(server.address).netloc, timeout=60)
    connection.request("GET", target, headers=headers or {})
    answer = connection.getresponse()
    body = b"" if answer.status == 101 else answer.read()
    connection.close()
    return answer.status, body.decode()


UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


@pytest.mark.parametrize(
    ("path", "headers", "welcome"), [("/", {}, 200), ("/socket", UPGRADE, 101)]
)
def test_only_the_printed_address_is_let_in(server, path, headers, welcome):
    _, host, _, token, _ = urlsplit(server.address)
    assert re.fullmatch(r"127\.0\.0\.1:\d+", host) and len(token) > 25
    local = host.replace("127.0.0.1", "localhost")
    for more in ({}, {"Origin": f"http://{host}"}, {"Host": local, "Origin": f"http://{local}"}):
        assert get(server, f"{path}?{token}", headers | more)[0] == welcome
    for query in ("", "token=", token[:-1], token + "x", "token=%C3%A9", "token=%FF"):
        assert get(server, f"{path}?{query}", headers)[0] == 403
    for more in [
        {"Host": "other.example"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "["},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ]:
        assert get(server, f"{path}?{token}", headers | more)[0] in (400, 403)


def test_it_serves_no_file_and_the_page_refers_to_none(server):
    token = urlsplit(server.address).query
    for path in ("/club.ogn", "/../club.ogn", "/board.js"):
        assert [get(server, path + query)[0] for query in ("", f"?{token}")] == [403, 404]
    links = re.findall(r"https?://[^\s\"']+", get(server, f"/?{token}")[1])
    assert set(links) == {"http://www.w3.org/2000/svg"}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_it_listens_only_where_it_is_told(server, tmp_path):
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", urlsplit(server.address).port))
    with serving(tmp_path, "--host", "127.0.0.2") as other, tab_of(other) as tab:
        assert other.address.startswith("http://127.0.0.2:") and tab.view["pits"]
        assert urlsplit(other.address).query != urlsplit(server.address).query


def test_a_bad_message_gets_an_error_and_changes_nothing(server):
    def name(text):
        return json.dumps({"action": "name", "revision": 1, "index": 0, "text": text})

    with tab_of(server) as tab, tab_of(server) as other:
        for message in ["", "{", b"\xff", "[" * 100_000, "9" * 5000, "[]", name(7), name("\0")]:
            tab.socket.send(message)
            assert tab.receive()["error"].startswith("Refused")
        tab.socket.send(name("x" * (5 << 20)))
        assert "limit of 4 MiB" in tab.receive()["error"]
        with pytest.raises(ConnectionClosed):
            tab.socket.send(name("x" * (17 << 20)))
            tab.receive()
        other.send("flip")
        assert other.view["record"] == tab.view["record"]


def test_every_tab_shows_the_same_game_against_level_3(tmp_path):
    with serving(tmp_path, "new.ogn") as server, tab_of(server) as tab, tab_of(server) as other:
        assert not os.listdir(tmp_path)
        tab.send("play", index=0)
        while other.view != tab.view:
            other.view = other.receive()["view"]
        with tab_of(server) as reloaded:
            assert reloaded.view == tab.view
        (game,) = read_games(tmp_path / "new.ogn")
        assert (game.rules, game.tags["North"], game.fen()) == (Kalah(), "level 3", tab.view["fen"])


def test_rules_are_for_the_untagged_games_of_a_file(tmp_path):
    (path := tmp_path / "club.ogn").write_text("1. C F b *\n1. C F *")
    with serving(tmp_path, path, "--rules", "kalah") as server, tab_of(server) as tab:
        tab.send("mark", text="!")
        assert (tab.view["title"], tab.view["chosen"]) == ("Kalah", 0)
    assert [game.marks for game in read_games(path, Kalah())] == [{3: "!"}, {}]


def test_a_board_a_level_and_a_tablebase(tmp_path):
    Tablebase.build(Kalah(3, 2), 6, tmp_path / "small.tb")
    words = ["[1]", "1", "2", "2", "/", "2", "2", "1", "[1]", "--level", 5]
    with serving(tmp_path, *words, "--tablebase", "small.tb") as server, tab_of(server) as tab:
        assert (tab.view["fen"], tab.view["chosen"]) == ("2-2-1-2-2-1-1-1-S", 5)
        tab.send("hint")
        assert "With best play" in tab.view["status"]


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_unsaved_notes_go_to_a_new_file(tmp_path, name):
    with serving(tmp_path, "--rules", "oware", "--level", 1) as server, tab_of(server) as tab:
        tab.send("play", index=0)
        tab.send("comment", text="Mine", place=tab.view["place"])
        tab.send("paste", text="1. F f (1... a) * 1. B")
        server.send_signal(getattr(signal, name))
        out, _ = server.communicate(timeout=60)
    (path,) = tmp_path.iterdir()
    first, second = read_games(path)
    assert (server.returncode, first.comments, letters(second)) == (0, {2: "Mine"}, "Ff")
    assert str(path) in out


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
def test_a_comment_typed_during_a_review_outlives_ctrl_c(tmp_path):
    write_games(path := tmp_path / "club.ogn", [random_game(random.Random(0), Oware(6, 12))])
    with serving(tmp_path, path) as server, tab_of(server) as tab:
        comment = {"action": "comment", "text": "Mine", "place": tab.view["place"]}
        for message in ({"action": "review"}, comment):
            tab.socket.send(json.dumps(message | {"revision": 1}))
        # The server's own thread refuses this one, so it has read the comment by then.
        tab.socket.send("{")
        while "error" not in tab.receive():
            pass
        server.send_signal(signal.SIGINT)
        server.wait(60)
    assert list(next(read_games(path)).comments.values()) == ["Mine"]


def test_nothing_is_written_without_notes(tmp_path):
    with serving(tmp_path) as server, tab_of(server) as tab:
        tab.send("play", index=0)
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["oware"], "give --rules oware"),
        (["4 4 / 4 4"], "brackets"),
        (["--level", 9], "level must be from 0 to 8"),
        (["--port", 70000], "cannot listen"),
        (["nowhere/club.ogn"], "No such file"),
        (["."], "must name a file"),
        ([__file__], "cannot open"),
    ],
)
def test_bad_arguments(arguments, message):
    status, out, err = command("board", "--no-browser", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


def test_a_port_that_is_taken(server):
    status, _, err = command("board", "--no-browser", "--port", urlsplit(server.address).port)
    assert status == 2 and "cannot listen on '127.0.0.1'" in err


@pytest.mark.parametrize("package", ["starlette", "uvicorn", "websockets"])
def test_without_the_extra_it_says_what_to_install(package):
    script = f"import sys; sys.modules[{package!r}] = None; sys.argv[1:] = ['board']\n"
    run = python(script + "from awale._cli import main; sys.exit(main())")
    assert run.returncode == 2 and run.stderr.count("\n") == 1 and '".[board]"' in run.stderr
