"""Puts the scripts, styles and Python runtime where MkDocs will copy them.

Each folder is named after its content, so a browser never mixes the files of two builds.
"""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import zstandard

from rlpress.build.library import digest_without_labs, library
from rlpress.build.licences import licences
from rlpress.build.project import (
    BUILT,
    CACHE,
    DOCS,
    MANIFEST,
    ROOT,
    BuildError,
    address,
    digest,
    write,
)
from rlpress.build.runtime import interpreter

PARTIALS = ROOT / "theme" / "partials"
BUNDLE = CACHE / "bundle"


def build() -> None:
    """Bring `docs/assets/built`, the manifest and the theme's links to them up to date."""
    elsewhere = address("BOOK_RUNTIME_URL")
    if subprocess.run(["node", "site_js/build/bundle.js"], cwd=ROOT).returncode:
        raise BuildError("The scripts could not be bundled; see esbuild's message above.")
    python, book = _publish(interpreter()), _publish(library())
    write(MANIFEST, json.dumps(_runtime(python, book) | {"without labs": digest_without_labs()}))
    write(DOCS / "licences.txt", licences(python))

    runtime = _runtime(python, book, elsewhere)
    if elsewhere:
        print(f"Readers will fetch Python from {runtime['folder']}/", flush=True)
    _define(BUNDLE / "worker.js", BUNDLE / "worker.js", RUNTIME=runtime)
    page = _publish(BUNDLE, f"page-{digest(sorted(BUNDLE.iterdir()))}")
    for folder in set(BUILT.iterdir()) - {python, book, page}:
        shutil.rmtree(folder)

    for template in PARTIALS.glob("*.in.html"):
        partial = template.with_name(template.name.replace(".in.", ".built."))
        write(partial, template.read_text().replace("FOLDER", page.name))
    files = [f"{runtime['folder']}/{file.name}" for file in sorted(python.iterdir())]
    files += [f"{f.name}/{file.name}" for f in (book, page) for file in sorted(f.iterdir())]
    edition = digest([page.name, ROOT / "mkdocs.yml", *sorted(DOCS.rglob("*.md"))])
    offline = {"edition": edition, "build": page.name, "files": files}
    _define(CACHE / "offline" / "offline.js", DOCS / "offline.js", BOOK=offline)


def _runtime(python: Path, book: Path, host: str = "") -> dict[str, Any]:
    def url(file: Path) -> str:
        return (host if file.parent == python else "") + file.relative_to(BUILT).as_posix()

    def describe(pack: Path) -> dict[str, Any]:
        content = pack.read_bytes()
        size = zstandard.frame_content_size(content)
        return {"path": url(pack), "bytes": len(content), "size": size}

    packs = [python / "wasm", python / "libraries", book / "kernel", python / "image"]
    return {
        "folder": host + python.name,
        "packs": {pack.name: describe(pack.with_suffix(".pack")) for pack in packs},
        "deferred": {f.name: url(f) for d in (python, book) for f in sorted(d.glob("*.zip"))},
    }


def _define(script: Path, target: Path, **constants: object) -> None:
    lines = [f"const {name} = {json.dumps(value)};" for name, value in constants.items()]
    write(target, "\n".join([*lines, script.read_text("utf-8")]))


def _publish(folder: Path, name: str = "") -> Path:
    target = BUILT / (name or folder.name)
    if not target.exists():
        shutil.rmtree(CACHE / "publishing", ignore_errors=True)
        shutil.copytree(folder, CACHE / "publishing")
        BUILT.mkdir(parents=True, exist_ok=True)
        (CACHE / "publishing").rename(target)
    return target
