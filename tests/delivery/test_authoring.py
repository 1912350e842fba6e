"""Follows docs/manual/authoring.md to the letter, then makes an author's mistakes."""

import re

import pytest
from playwright.sync_api import expect

from rlpress.build.project import DOCS
from support.copies import Copy, free_port
from support.host import Host
from support.offline import kept

MANUAL = (DOCS / "manual" / "authoring.md").read_text("utf-8")
PAGE, LAB = "docs/my-chapter.md", "py/rlbook/labs/running_mean.py"


def examples(language):
    fences = re.findall(r"(?ms)^(`{3,})(\w*)\n(.*?)^\1$", MANUAL)
    return [text for _, tag, text in fences if tag == language]


def command(target):
    """The manual's own line for it."""
    return re.search(rf"(?m)^make {target} \S+", examples("sh")[0])[0].split()


@pytest.fixture
def author(tmp_path):
    """A book with one more Markdown file, Python file and line of navigation."""
    book = Copy(tmp_path, []).set_up()
    (book.root / PAGE).write_text("\n".join(examples("markdown")), "utf-8")
    (book.root / LAB).write_text(examples("python")[0], "utf-8")
    book.edit("mkdocs.yml", "\nnav:\n", "\nnav:\n" + examples("yaml")[0].removeprefix("nav:\n"))
    return book


def test_the_manuals_chapter_works(author, visit):
    assert re.search(r"\d s  running-mean", author.run(*command("site")))
    author.run("make", "site")
    with Host(author.site) as host:
        reader = visit(host).open()
        reader.follow("My chapter")
        expect(reader.page.locator(".katex").first).to_be_visible()
        assert "Rewards seen" in reader.cell("running-mean").run()
        assert "class QLearning" in reader.cell("learner").source

        reader.page.get_by_label("About 4.5").check()
        assert float(reader.cell("two-dice").run()) == pytest.approx(161 / 36, abs=0.05)

        exercise, header = reader.cell("td-target"), "def td_target(r, v, end, gamma): return "
        assert exercise.check() == "fail"
        assert exercise.check(header + "r + gamma * v") == "fail"
        exercise.says("You bootstrapped from a terminal state")
        assert exercise.check(header + "r + gamma * v * (not end)") == "pass"

        lab = reader.lab("running-mean").passes_frame(0)
        lab.type("Step size α", 50).press("Play").says("diverged")


def test_edits_show_on_save(author, visit):
    port = free_port()
    with author.serving(*command("serve"), f"PORT={port}") as host:
        assert host.url == f"http://127.0.0.1:{port}/"
        reader = visit(host).open("my-chapter")
        reader.lab("running-mean").passes_frame(0)

        author.edit(PAGE, "size=(50, 200))", "size=(50, 200) / 0)")
        host.says(rf"{PAGE}, line \d+: cell running-mean")
        author.edit(PAGE, "size=(50, 200) / 0)", "size=(50, 200)); print('Edited', 6 * 7)")
        reader.cell("running-mean").says("Edited 42")

        author.edit(LAB, "Rewards seen", "Draws so far")
        live = reader.page.locator('[data-lab]:not([data-frame="0"])')
        expect(live).to_contain_text("Draws so far")
        reader.page.goto("about:blank")


def test_an_unchanged_pages_links_are_checked_against_a_changed_one(tmp_path):
    book = Copy(tmp_path, []).set_up()
    book.edit("docs/notation.md", "\n", "\n\n[There](playground.md#matplotlib).\n")
    with book.serving("make", "serve", f"PORT={free_port()}") as host:
        book.edit("docs/playground.md", "## matplotlib", "## Other plots")
        host.says(r"docs/notation.md, line 3: .*does not contain an anchor '#matplotlib'")


@pytest.mark.browser_context_args(service_workers="allow")
def test_a_preview_drops_the_offline_copy_and_asks_for_no_other(tmp_path, visit):
    with Copy(tmp_path, []).set_up().serving("make", "serve", f"PORT={free_port()}") as host:
        reader = visit(host).open()
        reader.page.evaluate("navigator.serviceWorker.register('offline.js')")  # As if left there.
        kept(reader).page.reload()
        reader.page.wait_for_timeout(3000)  # A published book would have asked by now.
        assert reader.page.evaluate("navigator.serviceWorker.getRegistrations()") == []
        reader.page.goto("about:blank")


MISTAKES = {
    "duplicate id": ("```python cell first\n2\n```", "'first' is used twice"),
    "unknown lab": ("```lab no-such-lab\n```", "no lab called 'no-such-lab'"),
    "failing cell": ("```python cell second\n1 / 0\n```", "ZeroDivisionError"),
    "broken link": ("See [this](nowhere.md).", "nowhere.md"),
    "broken link to a folder": ("See [this](nowhere/).", "nowhere/"),
    "broken link from the root": ("See [this](/notation/).", "/notation/"),
    "broken reference": ("[this]: nowhere.md\n\nSee [this].", "nowhere.md"),
    "broken anchor": ("See [this](notation.md#nowhere).", "#nowhere"),
    "broken anchor on the page": ("See [this](#nowhere).", "#nowhere"),
    "bad formula": (r"So $\alpha^$ holds.", "formula cannot be typeset"),
    "bad displayed formula": ("$$\na < \\nonsense{b}\n$$", "nonsense"),
}
SOUND = r"""---
description: MkDocs hides these lines from Markdown.
---

# A page

```python cell first
print("nowhere.md")
```

[A link](notation.md), [another](#nowhere-else), [a cell](#cell-first) and $\alpha^2$ are sound.

## Nowhere else

"""


@pytest.fixture(scope="module")
def draft(tmp_path_factory):
    return Copy(tmp_path_factory.mktemp("draft"), []).set_up()


@pytest.mark.parametrize(
    ("kind", "only"), [*((kind, "") for kind in MISTAKES), ("broken link", "docs/playground.md")]
)
def test_a_mistake_fails_the_build_with_its_page_and_line(draft, kind, only):
    mistake, reason = MISTAKES[kind]
    (draft.root / "docs" / "playground.md").write_text(f"{SOUND}{mistake}\n", "utf-8")
    said = draft.run("make", "site", f"PAGES={only}", fails=True)
    line = SOUND.count("\n") + 1
    assert re.findall(r"docs/\S+, line \d+", said) == [f"docs/playground.md, line {line}"], said
    assert reason in said
    assert "rlpress/build" not in said  # No traceback of the build itself.
