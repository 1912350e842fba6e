"""How soon a page can be read, and how soon Python answers."""

import re
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import contextmanager

from bench.report import line, ratio, spread
from bench.stock import stock_site
from support.browsers import launch_options
from support.host import Host
from support.offline import kept
from support.pages import PAGES, blocks
from support.reader import SAVE_DATA, Reader

RUN = """(cell) => new Promise((resolve, reject) => {
    const began = performance.now();
    new MutationObserver(() => {
        if (cell.dataset.state === "done") resolve(performance.now() - began);
        if (cell.dataset.state === "error") reject(cell.innerText);
    }).observe(cell, { attributes: true });
    cell.querySelector("[data-action=run]").click();
})"""
RUN_ON_OPENING = f"""window.result = new Promise((resolve) => {{
    addEventListener("DOMContentLoaded", () => setTimeout(async () => {{
        await ({RUN})(document.querySelector("[data-cell]"));
        resolve(performance.now());
    }}));
}})"""
SHIFT = """window.shift = 0;
new PerformanceObserver((list) => list.getEntries().forEach((e) => { shift += e.value; }))
    .observe({ type: "layout-shift", buffered: true });"""
LATER = re.compile(r"/(editor|draw)-\w+\.js$")  # Fetched once the page can be read.
DRAW = "import numpy as np\nfloat(np.random.default_rng(0).random())"


class Link(Host):
    """A host behind one link of this many bits a second, with 20 ms to each answer."""

    rate = None

    def __init__(self):
        super().__init__()
        self.sites["/stock/"] = stock_site(DRAW)
        self.turn, self.free, self.sent = threading.Lock(), 0.0, []

    def send(self, file, body):
        if not self.rate:
            return super().send(file, body)
        time.sleep(0.02)
        for start in range(0, len(body), 16_384):
            piece = body[start : start + 16_384]
            with self.turn:
                self.free = due = max(self.free, time.monotonic()) + 8 * len(piece) / self.rate
            time.sleep(max(0.0, due - time.monotonic() - 0.004))
            file.write(piece)
            self.sent.append((time.time(), len(piece)))


@contextmanager
def visit(browser, profile):
    """A browser that is started anew, and has only what `profile` holds on disk."""
    with browser.browser_type.launch_persistent_context(profile, **launch_options()) as context:
        context.pages[0].wait_for_timeout(2000)  # The browser's own start is not being timed.
        yield context.pages[0]


def first_result(page, host, stock):
    host.sent.clear()
    if not stock:
        page.add_init_script(RUN_ON_OPENING)
    page.goto(f"{host.origin}/stock/" if stock else f"{host.url}playground/", wait_until="commit")
    seconds = page.wait_for_function("window.result", polling=50).json_value() / 1000
    then = page.evaluate("performance.timeOrigin") / 1000 + seconds
    return seconds, sum(size for when, size in host.sent if when < then) / 1e6


def afterwards(reader):
    """The first result in another chapter, and then after Stop."""
    reader.follow("Three agents, one maze")
    cell = reader.cell("learner")
    moved = cell.root.evaluate(RUN) / 1000
    cell.write("while True: pass").press("Run").reaches("running")
    reader.page.wait_for_timeout(3000)  # About as long as a reader takes to give up.
    cell.write(DRAW)
    stop = f"(cell) => (cell.querySelector('[data-action=stop]').click(), ({RUN})(cell))"
    return moved, cell.root.evaluate(stop) / 1000


def start(browser, rounds):
    seen = defaultdict(list)
    with Link() as host:
        for number in range(rounds + 1):
            if number == 1:
                seen.clear()  # The first round only fills the host's cache of compressed files.
            for who in ("stock", "book"):
                host.rate = 20e6
                with tempfile.TemporaryDirectory() as profile, visit(browser, profile) as page:
                    seconds, megabytes = first_result(page, host, who == "stock")
                    seen[who, "slow"].append(seconds)
                    seen[who, "size"].append(megabytes)
                host.rate = None
                with tempfile.TemporaryDirectory() as profile:
                    with visit(browser, profile) as page:
                        seen[who, "fast"].append(first_result(page, host, who == "stock")[0])
                        if who == "book":
                            kept(Reader(page, host))
                    with visit(browser, profile) as page:
                        seen[who, "again"].append(first_result(page, host, who == "stock")[0])
                        if who == "book":
                            moved, stopped = afterwards(Reader(page, host))
                            seen["moved"].append(moved)
                            seen["stopped"].append(stopped)
    for what, key, target in [
        ("First result, fast link", "fast", "2.5x"),
        ("First result, 20 Mbit/s", "slow", "2x"),
        ("First result, return visit", "again", "3x"),
    ]:
        ratio(f"{what}: stock / book", seen["stock", key], seen["book", key], target)
    line("Downloaded by then: book", spread(seen["book", "size"], " MB"), "8.5 MB")
    line("Downloaded by then: stock", spread(seen["stock", "size"], " MB"))
    ratio("Cold start / result in the next chapter", seen["book", "fast"], seen["moved"], "10x")
    ratio("Cold start / result after Stop", seen["book", "fast"], seen["stopped"], "2x")


def readable(browser, rounds):
    with Link() as host:
        host.rate = 20e6
        for name in filter(blocks, PAGES):
            sizes, totals, shifts = [], [], []
            for width in (1280, 360):
                with browser.new_context(viewport={"width": width, "height": 800}) as context:
                    context.add_init_script(f"{SAVE_DATA};{SHIFT}")
                    host.served.clear()
                    page = Reader(context.new_page(), host).open(name).page
                    page.wait_for_load_state("networkidle")
                    totals.append(sum(size for *_, size in host.served) / 1e3)
                    late = sum(size for path, _, size in host.served if LATER.search(path))
                    sizes.append(totals[-1] - late / 1e3)
                    shifts.append(page.evaluate("shift"))
            weight = f"{max(sizes):.0f} kB ({max(totals):.0f} with the editor and plotting code)"
            line(name, f"{weight}, layout shift {max(shifts):.3f}", "500 kB, 0.05")
