"""A reader's work outlasts reloads, releases, other tabs and storage that fails."""

import json
import threading

import pytest
from playwright.sync_api import expect

from support.host import SITE
from support.pages import blocks
from support.reader import download

SOLUTION = next(b for b in blocks("three-agents") if b.id == "masked-target").text("solution")

BLOCKED = """for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, { get() { throw new Error("blocked"); } });
}"""
FULL = """for (let size = 1 << 22, n = 0; size; n++) {
    try { localStorage.setItem(n, "x".repeat(size)); } catch { size >>= 1; }
}"""


def test_edits_progress_predictions_and_settings_outlast_a_reload(reader):
    page = reader.open("three-agents").page
    lab, cell = reader.lab("maze"), reader.cell("learner").write("mine = 1").says("edited")
    assert reader.cell("masked-target").check(SOLUTION) == "pass"
    page.get_by_label("Almost never").check()
    lab.type("Grid size", 10).says("The maze has changed")

    page.reload()
    cell.holds("mine = 1").says("edited")
    reader.cell("masked-target").says("✓ passed")
    expect(page.get_by_label("Almost never")).to_be_checked()
    expect(lab.field("Grid size")).to_have_value("10")
    lab.says("3,200 parameters").press("Default settings").says("2,048 parameters")
    lab.press("Undo").says("3,200 parameters")
    expect(reader.open().page.locator(".contents")).to_contain_text("1 of 3 exercises")


def test_reset_can_be_undone_even_after_a_reload(reader):
    cell = reader.open("playground").cell("playground").write("mine = 1").press("Reset")
    assert cell.source.startswith("import numpy")
    cell.editor.press("ControlOrMeta+z")
    cell.holds("mine = 1").press("Reset")
    reader.page.reload()
    cell.press("Undo").holds("mine = 1")


def test_an_edit_stays_with_its_cell_when_the_author_changes_the_page(reader, host):
    cell = reader.open("playground").cell("playground").write("mine = 1")

    def rewrite(page):
        start = page.index(b'<div class="cell cell--cell"')
        end = page.index(b"<p>", page.index(b"data-output", start))
        inserted = page[start:end].replace(b"playground", b"inserted")
        return page[:start] + inserted + page[start:].replace(b"50 runs", b"fifty runs")

    host.faults["playground/index.html"] = rewrite
    reader.page.reload()
    cell.holds("mine = 1").says("original has changed")
    assert reader.cell("inserted").source.startswith("import numpy")
    assert "fifty runs" in cell.press("Take the new one").source
    cell.press("Undo").holds("mine = 1")


def test_work_on_a_cell_that_has_left_the_book_can_still_be_read(reader, host):
    host.faults["playground/index.html"] = lambda page: page.replace(
        b"cell-playground", b"cell-old"
    )
    reader.open("playground").cell("playground").write("mine = '<b>1</b>'")
    work = reader.open("your-work").page.locator(".work")
    expect(work).to_contain_text("cell: old (no longer in the book)")
    expect(work).to_contain_text("mine = '<b>1</b>'")


def test_no_tab_overwrites_the_others_work(reader):
    first = reader.open("playground").cell("playground")
    second = reader.another_tab().open("playground").cell("playground")
    first.write("first = 1")
    second.says("from another tab").write("second = 1")
    first.says("second = 1").write("first = 2")
    second.says("first = 2").holds("second = 1").page.close()
    reader.page.reload()
    first.holds("first = 2").press("Use").holds("second = 1").says("first = 2")


def test_two_books_on_one_origin_keep_their_work_apart(reader, host):
    host.sites["/other/"] = SITE
    cell = reader.open("playground").cell("playground").write("mine = 1")
    reader.page.goto(f"{host.origin}/other/playground/")
    assert cell.source.startswith("import numpy")
    cell.write("other = 1")
    reader.open_link("playground", "index.html").cell("playground").holds("mine = 1")


@pytest.mark.parametrize("storage", [BLOCKED, FULL], ids=["blocked", "full"])
def test_without_storage_the_book_says_so_and_work_can_be_exported(reader, storage):
    page = reader.page
    page.add_init_script(storage)
    assert reader.open("playground").cell("playground").run("6 * 7").strip() == "42"
    expect(page.get_by_role("alert")).to_contain_text("cannot be saved")
    reader.follow("Your work")
    expect(page.locator(".work-list")).to_contain_text("6 * 7")
    exported = download(page.get_by_role("button", name="Export my work")).path()
    entries = json.loads(exported.read_text("utf-8"))["entries"]
    assert entries["playground/#cell-playground"]["text"] == "6 * 7"


def test_the_editors_undo_never_drops_a_version(reader):
    cell = reader.open("playground").cell("playground").write("precious = 1").press("Reset")
    cell.write("second = 2").press("Undo").editor.press("ControlOrMeta+z")
    reader.page.reload()
    cell.holds("precious = 1").says("second = 2")


def test_settings_are_kept_and_shared_without_waiting_for_python(reader, friend, host):
    host.faults["wasm.pack"] = lambda content: None
    lab = reader.open("three-agents").lab("maze").type("Seed", 5)
    lab.field("My maze as text").fill("S.E")
    lab.field("My maze as text").blur()
    link = lab.says("could not be loaded").link()
    expect(lab.field("My maze as text")).to_have_value("S.E")
    host.faults.clear()
    reader.problems.clear()  # The browser logs the failed download.
    for one in (lab, friend.open_link("three-agents", link[link.index("#") :]).lab("maze")):
        one.field("Use my maze").check()
        one.press("Watch").says("optimum 2")
        expect(one.field("Seed")).to_have_value("5")


def test_default_settings_hold_if_pressed_while_python_loads(reader, host):
    lab = reader.open("three-agents").lab("maze").type("Grid size", 10).says("3,200 parameters")
    arrive = threading.Event()
    host.faults["image.pack"] = lambda content: arrive.wait(120) and content
    reader.page.context.new_cdp_session(reader.page).send("Network.clearBrowserCache")
    reader.page.reload()
    lab.says("Python…").press("Default settings")
    arrive.set()
    lab.passes_frame(1).says("2,048 parameters")
    expect(lab.field("Grid size")).to_have_value("8")


def test_another_tabs_settings_do_not_cost_this_one_its_training(reader):
    lab = reader.open("three-agents").lab("maze")
    episodes = lab.train_a_little()
    reader.follow("Playground")
    reader.another_tab().open("three-agents").lab("maze").type("Seed", 3).page.close()
    reader.page.go_back()
    lab.says("Settings from another tab").press("Watch").says("optimum")
    assert lab.agents("episodes") == episodes
