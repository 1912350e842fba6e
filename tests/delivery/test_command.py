"""`rlbook serve`, on the checkout's built site."""

import socket
import sys
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from rlpress import command
from support.copies import free_port, run, serving
from support.host import SITE

# Without site-packages, so that an import from outside the standard library fails.
SERVE = (sys.executable, "-S", "-P", command.__file__, "serve")


def test_it_serves_the_book_at_the_root_of_the_port_that_was_asked_for():
    port = free_port()
    script = next(SITE.rglob("worker.js")).relative_to(SITE).as_posix()
    with serving(*SERVE, "--port", str(port)) as host:
        assert host.url == f"http://127.0.0.1:{port}/"
        assert urlopen(host.url).read() == (SITE / "index.html").read_bytes()
        assert urlopen(f"{host.url}playground").url == f"{host.url}playground/"
        assert urlopen(host.url).headers["Cache-Control"] == "no-store"
        assert urlopen(host.url + script).headers["Content-Type"] == "text/javascript"
        for path in ("nothing/", "../pyproject.toml"):
            with pytest.raises(HTTPError, match="404"):
                urlopen(host.url + path)


@pytest.mark.parametrize(
    ("options", "address"), [([], "127.0.0.1"), (["--host", "0.0.0.0"], "0.0.0.0")]
)
def test_it_listens_on_loopback_unless_told_otherwise(monkeypatch, options, address):
    def refuse(server):
        raise SystemExit(server.server_address[0])

    monkeypatch.setattr(sys, "argv", ["rlbook", "serve", *options])
    monkeypatch.setattr(command.ThreadingHTTPServer, "server_bind", refuse)
    with pytest.raises(SystemExit, match=address):
        command.main()


def test_a_port_in_use_gets_one_clear_line():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        said = run(*SERVE, "--port", str(port), fails=True)
    assert said == f"error: port {port} is in use. Choose another: rlbook serve --port 8000\n"


@pytest.mark.parametrize("port", ["65536", "-1", "eighty"])
def test_an_impossible_port_is_refused(port):
    assert "a port is a number from 0 to 65535" in run(*SERVE, "--port", port, fails=True)
