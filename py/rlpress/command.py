"""The `rlbook` command, which serves the built book. It needs only the standard library."""

import argparse
import errno
import os
import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parent
SITES = (PACKAGE / "site", PACKAGE.parents[1] / "site")  # In a wheel, then in a checkout.

# Python asks the system for these, which may not know them or, on Windows, may be wrong.
TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class _Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # On Windows it would share a port that is in use.
    request_queue_size = 256  # A class opens the book all at once.


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = TYPES

    def handle(self) -> None:
        with suppress(ConnectionError):  # A browser may hang up at any time.
            super().handle()

    def send_response(self, code: int, message: str | None = None) -> None:
        super().send_response(code, message)
        # The built files are named after their content. The others change with an upgrade.
        lasting = code == 200 and self.path.startswith("/assets/built/")
        self.send_header("Cache-Control", "max-age=31536000" if lasting else "no-store")

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve(host: str, port: int) -> None:
    """Serve the book at `/` until Ctrl+C."""
    site = next((site for site in SITES if (site / "offline.js").is_file()), None)
    if site is None:
        sys.exit(
            "error: this installation has the library but not the book. "
            "Install a wheel that holds it, or in a checkout run `make site` first."
        )
    try:
        server = _Server((host, port), partial(_Handler, directory=str(site)))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            other = 8001 if port == 8000 else 8000
            sys.exit(f"error: port {port} is in use. Choose another: rlbook serve --port {other}")
        sys.exit(f"error: cannot serve on {host}, port {port}: {error.strerror}.")
    with server, suppress(KeyboardInterrupt):
        everywhere = server.server_address[0] == "0.0.0.0"
        address = f"http://{'127.0.0.1' if everywhere else host}:{server.server_port}/"
        others = ", and on that port at this computer's network address" if everywhere else ""
        print(f"The book is at {address}{others}\nCtrl+C stops it.", flush=True)
        server.serve_forever()


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {text!r}")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="rlbook", description="Beyond the Table")
    commands = parser.add_subparsers(dest="command", required=True)
    command = commands.add_parser("serve", help="serve the book; it needs no network")
    command.add_argument("--port", type=_port, default=8000, help="8000 by default; 0 takes any")
    command.add_argument(
        "--host",
        default="127.0.0.1",
        help="by default only this computer can open the book; 0.0.0.0 lets its network in",
    )
    options = parser.parse_args()
    serve(options.host, options.port)


if __name__ == "__main__":
    main()
