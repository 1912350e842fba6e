import argparse

from playwright.sync_api import expect, sync_playwright

from bench import building, labs, starting, training, wide
from support.browsers import launch_options

PARTS = {
    "start": starting.start,
    "page": starting.readable,
    "training": training.ratios,
    "single": wide.single_run,
    "labs": labs.flat_out,
    "memory": labs.memory,
    "build": building.rebuild,
}
LONG = {
    "play": labs.ten_minutes,
    "blocks": wide.blocks,
    "experiments": wide.experiments,
    "extremes": wide.extremes,
}

parser = argparse.ArgumentParser(prog="make bench")
parser.add_argument("parts", nargs="*", help=f"of {[*PARTS]}, or the long ones {[*LONG]}")
parser.add_argument("--rounds", type=int, default=5)
options = parser.parse_args()
if unknown := set(options.parts) - {*PARTS, *LONG}:
    parser.error(f"there is no part called {min(unknown)}")

expect.set_options(timeout=600_000)
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(**launch_options())
    for name in options.parts or PARTS:
        print(f"\n{name}", flush=True)
        (PARTS | LONG)[name](browser, options.rounds)
