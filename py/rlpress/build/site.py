"""Runs MkDocs, and makes what it says about a mistake name the page and the line."""

import logging
import os
import re
import threading
from pathlib import Path
from typing import Any

from mkdocs.commands import build, serve
from mkdocs.utils.meta import get_data
from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from rlpress.build import assets
from rlpress.build.project import DOCS, ROOT, BuildError, line_of

_SOURCES = (".py", ".json", ".ts", ".css")
_BAD_LINK = re.compile(r"Doc file '(.*?)' (contains an? .*?link '(.*?)'.*)", re.DOTALL)
_BAD_PAGE = re.compile(r"Error reading page '(.*)':")
_OUR_ERROR = re.compile(r"line (\d+): (.*)", re.DOTALL)


def mkdocs(*arguments: str, only: list[Path]) -> None:
    """Run MkDocs's own command, on `only` those pages if there are any."""
    if only:
        kept = (f"!/{page.relative_to(DOCS).as_posix()}" for page in only)
        os.environ["BOOK_EXCLUDE"] = "\n".join(["*.md", *kept])
        # These would remark on each page that is left out.
        logging.getLogger("mkdocs.structure.nav").setLevel(logging.ERROR)
        logging.getLogger("mkdocs.structure.pages").setLevel(logging.WARNING)
    os.chdir(ROOT)
    os.environ["NO_MKDOCS_2_WARNING"] = "1"  # MkDocs is pinned below 2.
    from mkdocs.__main__ import cli

    for name in ("mkdocs.structure.pages", "mkdocs.commands.build"):
        logging.getLogger(name).addFilter(_Locator())
    cli(arguments)


def watch_sources() -> None:
    """Build the assets again whenever their sources are saved. MkDocs then notices those."""
    saved, turn, build_pages = threading.Event(), threading.Lock(), build.build

    def in_turn(*arguments: Any, **options: Any) -> None:
        with turn:  # A page must never be built from half-replaced assets.
            build_pages(*arguments, **options)

    vars(serve)["build"] = in_turn

    class Handler(FileSystemEventHandler):
        def on_any_event(self, event: FileSystemEvent) -> None:
            changed = event.event_type in ("created", "modified", "moved", "deleted")
            if changed and os.fsdecode(event.dest_path or event.src_path).endswith(_SOURCES):
                saved.set()

    def rebuild() -> None:
        while saved.wait():
            saved.clear()
            try:
                with turn:
                    assets.build()
            except (BuildError, OSError) as error:  # An editor may be replacing a file.
                print(f"error: {error}", flush=True)

    observer, handler = Observer(), Handler()
    for folder in ("py", "site_js"):
        observer.schedule(handler, str(ROOT / folder), recursive=True)
    observer.start()
    threading.Thread(target=rebuild, daemon=True).start()


class _Locator(logging.Filter):
    """MkDocs names no line for a link, and logs a page and our error in it as two messages."""

    page = ""

    def filter(self, record: logging.LogRecord) -> bool:
        message = record.getMessage()
        if page := _BAD_PAGE.fullmatch(message):
            self.page = page[1]
            return False
        if link := _BAD_LINK.fullmatch(message):
            forms = (f"]( {link[3]} )", f"]: {link[3]}", f"]( {link[3]}", link[3])
            record.msg = f"docs/{link[1]}, line {line_of(_text(link[1]), *forms)}: it {link[2]}"
        elif self.page and (error := _OUR_ERROR.fullmatch(message)):
            text = _text(self.page)
            front_matter = text.count("\n") - get_data(text)[0].count("\n")
            record.msg = f"docs/{self.page}, line {int(error[1]) + front_matter}: {error[2]}"
        else:
            record.msg = f"docs/{self.page}: {message}" if self.page else message
        record.args, self.page = (), ""
        return True


def _text(page: str) -> str:
    return (DOCS / page).read_text("utf-8-sig")
