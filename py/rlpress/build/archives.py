"""Reading and writing the archives that the page downloads. The same files give the same bytes."""

import io
import json
import re
import zipfile
from pathlib import Path

import zstandard

Files = dict[str, bytes]


def read_zip(archive: Path, prefix: str = "") -> Files:
    """The files in `archive`, each named with `prefix` in front."""
    with zipfile.ZipFile(archive) as files:
        return {prefix + name: files.read(name) for name in files.namelist() if name[-1] != "/"}


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """`files` as an ordinary zip."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as out:
        for name in sorted(files):
            out.writestr(zipfile.ZipInfo(name), files[name], method, 9)
    return content.getvalue()


def packed(content: bytes | Files) -> bytes:
    """`content` compressed with Zstandard. Files are first made one zip, to compress together."""
    whole = content if isinstance(content, bytes) else zipped(content, zipfile.ZIP_STORED)
    return zstandard.ZstdCompressor(19, write_checksum=True).compress(whole)


def defer(files: Files, archive: Path) -> Files:
    """Write `files` to `archive`, and return the list by which an import finds them there."""
    archive.write_bytes(zipped(files))
    module = re.compile(r"(?:site-packages/)?([\w/-]+?)(/__init__)?\.(pyc?|cpython[\w-]*\.so)")
    names = sorted(found[1].replace("/", ".") for found in map(module.fullmatch, files) if found)
    return {f"{archive.name}.json": json.dumps(names).encode()}
