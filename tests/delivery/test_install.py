"""`pip install`, from a wheel and from git, each into an empty environment."""

import shutil
import sys
import venv
from urllib.request import urlopen

from playwright.sync_api import expect

from support.copies import Copy, free_port, run, serving
from support.host import SITE
from support.pages import PAGES

PIP = (sys.executable, "-m", "pip")


def install(folder, *arguments, **options):
    """Make a new environment in `folder`, install into it, and give what pip printed."""
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    return run(*PIP, "--python", python, "install", "--no-compile", *arguments, **options)


def runs_a_cell(reader):
    source = "import rlbook.maze, sys; sys.platform"
    assert "emscripten" in reader.open("playground").cell("playground").run(source)


def test_the_wheel_holds_the_whole_book_and_needs_only_numpy(tmp_path, visit):
    book, wheels, bin = Copy(tmp_path / "book").set_up(), tmp_path / "wheels", tmp_path / "env/bin"
    nowhere = f"http://127.0.0.1:{free_port()}/"
    run(*PIP, "wheel", "-w", wheels, book.root, BOOK_RUNTIME_URL=nowhere, PAGES="docs/index.md")
    assert sorted(wheel.name.split("-")[0] for wheel in wheels.iterdir()) == ["numpy", "rlbook"]
    shutil.rmtree(book.root)
    install(bin.parent, "--no-index", *wheels.iterdir())

    alone = {"cwd": tmp_path, "PATH": str(bin)}
    experiment = "from rlbook.experiments import maze_transfer as m; print(*m(runs=2, episodes=2))"
    assert run("python", "-c", experiment, **alone).split() == ["tabular", "linear", "neural"]
    with serving("rlbook", "serve", "--port", "0", **alone) as host:
        for path in ("licences.txt", *(f"{page}/" for page in PAGES if page != "index")):
            assert urlopen(host.url + path).read()
        reader = visit(host).open()
        expect(reader.page.locator("h1")).to_contain_text("Beyond the Table")
        runs_a_cell(reader)
        reader.follow("Three agents, one maze")
        reader.lab("maze").train_a_little()


def test_a_git_url_builds_the_book_from_nothing(tmp_path, visit):
    book = Copy(tmp_path / "book", ["playground"]).commit()
    install(tmp_path / "env", f"git+{book.root.as_uri()}")
    run(tmp_path / "env/bin/python", "-c", "import rlbook.experiments", cwd=tmp_path)
    with serving(tmp_path / "env/bin/rlbook", "serve", "--port", "0", cwd=tmp_path) as host:
        runs_a_cell(visit(host))
    # Python's folder is named after its content, which must not vary from build to build.
    theirs, ours = (next(top.rglob("image.pack")).parent for top in (tmp_path / "env", SITE))
    assert theirs.name == ours.name


def test_without_node_the_build_says_so_and_offers_the_library_alone(tmp_path):
    book, folder = Copy(tmp_path / "book", []), tmp_path / "env"
    bare = {"PATH": str(folder / "bin")}
    said = install(folder, "--no-deps", book.root, fails=True, **bare)
    assert "not found on PATH: node, npm, make" in said
    assert "HATCH_BUILD_NO_HOOKS=1" in said
    assert "Traceback" not in said

    install(folder, "--no-deps", book.root, HATCH_BUILD_NO_HOOKS="1", **bare)
    run("python", "-c", "import rlbook", **bare)
    assert "the library but not the book" in run("rlbook", "serve", fails=True, **bare)
