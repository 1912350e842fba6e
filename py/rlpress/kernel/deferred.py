"""Fetches modules at their first import: those that the start leaves out, and matplotlib."""

import json
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from rlpress.kernel.errors import UnavailableError

Fetch = Callable[[str], bytes | None]
Unzip = Callable[[bytes, str], None]

MATPLOTLIB = ("matplotlib", "mpl_toolkits", "pylab")


class Deferred:
    """The last finder that an import asks.

    Args:
        library: Python's library folder. There the build has put `matplotlib.json`, and for each
            archive a `NAME.zip.json` that lists its modules.
        fetch: Gives the bytes of an archive, or of a URL; or None.
        unzip: Unpacks a zip into a folder. The page's is several times as quick as Python's.
    """

    def __init__(self, library: Path, fetch: Fetch, unzip: Unzip) -> None:
        self.library, self.fetch, self.unzip = library, fetch, unzip
        lists = [file for file in os.listdir(library) if file.endswith(".zip.json")]
        self.archives = {
            module: file.removesuffix(".json")
            for file in lists
            for module in json.loads((library / file).read_text())
        }

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name in self.archives:
            self._fetch_archive(name)
        elif name in MATPLOTLIB:
            self._fetch_matplotlib()
        else:
            return None
        # Not importlib.invalidate_caches, which imports importlib.metadata and so fetches the rest.
        sys.path_importer_cache.clear()
        return PathFinder.find_spec(name, path)

    def _fetch_archive(self, name: str) -> None:
        archive = self.archives[name]
        try:
            self.unzip(self.fetch(archive) or b"", str(self.library))
        except Exception:  # Nothing came, or half, or a network's page for logging in.
            raise UnavailableError(
                f"{name} is fetched when it is first imported, and that failed. "
                "Check your connection, and run the cell again."
            ) from None
        self.archives = {m: other for m, other in self.archives.items() if other != archive}

    def _fetch_matplotlib(self) -> None:
        import hashlib

        print("Fetching matplotlib, once.")
        contents = []
        for wheel in json.loads((self.library / "matplotlib.json").read_text()):
            content = self.fetch(wheel["url"])
            if not content or hashlib.sha256(content).hexdigest() != wheel["sha256"]:
                problem = "arrived damaged" if content else "could not be fetched"
                raise UnavailableError(
                    f"matplotlib is not part of this site, and {wheel['url']} {problem}. Check "
                    "your connection and run the cell again, or draw with rlbook.plot, which is "
                    "always here."
                )
            contents.append(content)
        for content in contents:  # Only now, so that a failure leaves no half of it.
            self.unzip(content, str(self.library / "site-packages"))


def install(library: str, fetch: Fetch, unzip: Unzip) -> None:
    """Make every deferred module importable."""
    sys.meta_path.append(Deferred(Path(library), fetch, unzip))
