"""The built site carries the licence of everything in it."""

import io
import json
import re
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
import zstandard

from rlpress.build import licences
from rlpress.build.project import CACHE, ROOT, BuildError
from support.host import SITE


@pytest.fixture(scope="module")
def notices():
    """The text that stands under each name in the site's licences.txt."""
    _, *parts = (SITE / "licences.txt").read_text("utf-8").split(f"\n{licences.RULE}\n")
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return {name: text for title, text in pairs for name in title.split(", ")}


def unpacked(name):
    return zstandard.decompress(next(SITE.rglob(f"{name}.pack")).read_bytes())


def packages(paths):
    matches = (re.match(r".*node_modules/((?:@[^/]+/)?[^/]+)", path) for path in paths)
    return {match[1] for match in matches if match}


def test_every_notice_grants_something(notices):
    grant = re.compile("permission|redistribution|hereby grants|public domain", re.IGNORECASE)
    assert [name for name, text in notices.items() if not grant.search(text)] == []
    assert "The Beyond the Table contributors" in notices["Beyond the Table"]


def test_every_bundled_package_and_font_has_one(notices):
    bundled = packages(json.loads((CACHE / "bundled.json").read_text("utf-8")))
    assert {"katex", "@codemirror/view", "@fontsource-variable/inter"} <= bundled
    assert bundled | {"internmap", "KaTeX's fonts"} <= notices.keys()  # d3-array inlines internmap.


def test_everything_inside_the_themes_has_one(notices):
    maps = (json.loads(file.read_text("utf-8")) for file in SITE.glob("assets/**/*.map"))
    material = packages(source for map in maps for source in map["sources"])
    listing = next(f for f in metadata.files("zensical-ui") if f.match("javascripts/LICENSE"))
    zensical = set(re.findall(r"Package: (.+)@", listing.read_text("utf-8")))
    assert "rxjs" in material & zensical
    assert material | zensical | {"mkdocs-material"} <= notices.keys()


def test_the_site_has_no_script_style_or_font_from_anywhere_else():
    known = re.compile(r"assets/(built/|stylesheets/|javascripts/(bundle|workers/search))|offline")
    files = (f for f in SITE.rglob("*") if f.suffix in (".js", ".css", ".woff2"))
    assert [file for file in files if not known.match(file.relative_to(SITE).as_posix())] == []


def test_every_python_package_has_one(notices):
    names = set()
    for content in [
        *map(unpacked, ["libraries", "kernel"]),
        *map(Path.read_bytes, SITE.rglob("*.zip")),
    ]:
        listed = "\n".join(zipfile.ZipFile(io.BytesIO(content)).namelist())
        names.update(re.findall(r"(?m)^site-packages/(\w+)(?:/|\.py)", listed))
    assert {"numpy", "cloudpickle"} <= names - {"rlbook", "rlpress"} <= notices.keys()


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        (b"Py_GetCopyright", "CPython"),
        (b"hiwire_new", "hiwire"),
        (b"BZ2_bzlibVersion", "bzip2"),
        (b"ffi_call", "libffi"),
        (b"lzma_version_number", "liblzma"),
        (b"ZSTD_versionNumber", "zstd"),
        (b"sqlite3_libversion", "SQLite"),
        (b"inflate_copyright", "zlib"),
        (b"expat_", "expat"),
        (b"mpd_", "libmpdec"),
        (b"Hacl_", "HACL*"),
        (b"__cxa_throw", "libc++abi"),
        (b"EVP_DigestInit", "OpenSSL"),  # Other builds of Pyodide have it.
    ],
)
def test_a_library_has_one_if_it_is_compiled_into_python(notices, symbol, name):
    assert (symbol in unpacked("wasm")) == (name in notices)


def test_the_notice_leads_to_the_source_of_this_pyodide(notices):
    """After an upgrade, also look at what its cpython/Makefile and Makefile.envs now link."""
    version = json.loads((ROOT / "package.json").read_text())["devDependencies"]["pyodide"]
    assert f"pyodide/tree/{version} " in notices["Pyodide"]


def test_a_page_links_to_them():
    assert 'href="../licences.txt"' in (SITE / "playground" / "index.html").read_text("utf-8")


def test_a_bundled_package_with_no_licence_stops_the_build(tmp_path, monkeypatch):
    package = tmp_path / "node_modules" / "nameless"
    package.mkdir(parents=True)
    (package / "package.json").write_text("{}")
    (tmp_path / "bundled.json").write_text(json.dumps([f"{package}/index.js"]))
    monkeypatch.setattr(licences, "CACHE", tmp_path)
    with pytest.raises(BuildError, match="nameless is bundled but has no licence"):
        licences.licences(next(SITE.glob("assets/built/python-*")))
