"""The time of every block in the browser and natively, and how the rest scales."""

import time
from contextlib import contextmanager
from pathlib import Path

import gymnasium

from bench import scaling
from bench.report import line
from bench.starting import RUN
from bench.training import measured
from support.host import Host
from support.pages import PAGES, every, run_cell
from support.pages import blocks as blocks_of
from support.reader import Reader

GYMNASIUM = {
    "CliffWalking": "CliffWalking-v1",
    "MountainCar": "MountainCar-v0",
    "CartPole": "CartPole-v1",
}


def blocks(browser, rounds):
    """Each cell with what it needs from above, and each check of a solution."""
    with Host() as host, browser.new_context(service_workers="block") as context:
        reader = Reader(context.new_page(), host)
        for page in (p for p in PAGES if any(b.kind == "cell" for b in blocks_of(p))):
            reader.open(page)
            seconds, native = {}, {}
            for block in (b for b in blocks_of(page) if b.kind not in ("lab", "figure")):
                cell, click = reader.cell(block.id), RUN
                if not seconds:
                    cell.run()  # Python's start is not this cell's time.
                if block.kind == "exercise":
                    cell.write(block.text("solution"))
                    click = RUN.replace("=run", "=check")
                seconds[block.id], began = cell.root.evaluate(click) / 1000, time.perf_counter()
                run_cell(page, block.id)
                native[block.id] = time.perf_counter() - began
            worst = max(seconds, key=seconds.get)
            slowest = f"{worst}, {seconds[worst]:.1f} s ({native[worst]:.1f} s natively)"
            line(page, f"{sum(seconds.values()):.1f} s in all; slowest {slowest}", "5 s")


@contextmanager
def both(browser):
    """Gives a function that calls one of `scaling`'s natively, and then in a cell."""
    with Host() as host, browser.new_context(service_workers="block") as context:
        reader = Reader(context.new_page(), host).open("playground")
        reader.page.set_default_timeout(0)
        cell = reader.cell("playground")
        cell.run(Path(scaling.__file__).read_text())
        yield lambda work, *given: (work(*given), measured(cell, f"{work.__name__}(*{given!r})"))


def experiments(browser, rounds):
    with both(browser) as timed:
        for name in scaling.CASES:
            (native, there), (base, here) = timed(scaling.growth, name)
            growth = "; ".join(f"{what} {here[what]:.1f}x ({there[what]:.1f}x)" for what in here)
            line(f"{name}: {base:.2f} s ({native:.2f} s natively)", growth, "10x")


def extremes(browser, rounds):
    with both(browser) as timed:
        for _, lab in every("lab"):
            (_, native), (setting, wait) = timed(scaling.extremes, lab.id)
            line(lab.id, f"{wait:.2f} s ({native:.2f} s natively), with {setting}", "1 s")


def single_run(browser, rounds):
    with both(browser) as timed:
        timed(scaling.single_steps)  # The browser optimises what has run a while.
        native, rates = timed(scaling.single_steps)
        for name, rate in rates.items():
            theirs = scaling.steps_a_second(gymnasium.make(GYMNASIUM[name]).unwrapped)
            natively = f"natively {native[name]:,.0f}, and Gymnasium's own {theirs:,.0f}"
            line(f"OneRun({name})", f"{rate:,.0f} steps/s; {natively}")
