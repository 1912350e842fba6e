"""Many runs at once against one plain loop, in the reader's interpreter."""

import json
from pathlib import Path

from bench.report import ratio
from support.host import Host
from support.reader import Reader

OURS = """
from rlbook.experiments import mountain_car
from rlbook.learners import QLearning, Transition
from rlbook.values import Network

def car(seed):
    start = time.perf_counter()
    steps = mountain_car(runs=300, episodes=100, alpha=0.5, tilings=8, seed=seed).sum()
    return float(steps / (time.perf_counter() - start))

def network(steps, acting=True, runs=32):
    states = np.random.default_rng(0).random((64, runs, 8))
    learner = QLearning(Network(runs, 8, 4), alpha=0.01, gamma=0.9, epsilon=0.0)
    reward, never = np.zeros(runs), np.zeros(runs, bool)
    start, x, action = time.perf_counter(), states[0], learner.act(states[0])
    for step in range(steps):
        action, next_x = learner.act(x) if acting else action, states[(step + 1) % 64]
        learner.learn(Transition(x, action, reward, next_x, never, never))
        x = next_x
    return runs * steps / (time.perf_counter() - start)
"""


def measured(cell, expression):
    """The value of `expression`, worked out in the cell."""
    return json.loads(cell.run(f"import json\nprint(json.dumps({expression}))"))


def ratios(browser, rounds):
    with Host() as host, browser.new_context(service_workers="block") as context:
        cell = Reader(context.new_page(), host).open("playground").cell("playground")
        cell.run(Path(__file__).with_name("plain_loops.py").read_text() + OURS)
        measured(cell, "[car(99), network(3000)]")  # The browser optimises what has run a while.
        for what, pair, target in [
            ("Mountain Car, 300 runs", "car(n), tile_coded_sarsa(200_000)", "8x"),
            ("20-unit network, 32 runs", "network(10_000), mlp_q_learning(30_000)", "12x"),
            ("The same without acting", "network(10_000, False), mlp_q_learning(30_000)", ""),
        ]:
            ours, plain = zip(*measured(cell, f"[[{pair}] for n in range({rounds})]"), strict=True)
            ratio(f"{what} / plain loop", ours, plain, target, "/s")
