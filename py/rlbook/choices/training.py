"""Q-learning from batches of episodes that each hold one choice."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np

from rlbook import progress
from rlbook.arrays import Floats, Seed
from rlbook.divergence import may_diverge, ran_away
from rlbook.envs.one_choice import OneChoice
from rlbook.nets import Adam, Layer
from rlbook.policies import epsilon_greedy
from rlbook.settings import require_between, require_count

Task = Callable[[int, Seed], OneChoice]
"""Makes an environment from a number of copies and a seed."""

BATCH = 32
EPSILON = 0.2
RUNAWAY = 100.0  # No reward is larger than 1, so a value beyond this has run away.


def episodes(env: OneChoice, runs: int) -> Floats:
    """What new episodes show before their choice, shared out as `(runs, batch, ...)`."""
    seen = env.approach().astype(np.float32, order="C")
    return seen.reshape(runs, -1, *seen.shape[1:])


class ChoiceTraining:
    """Each update plays `BATCH` new episodes ε-greedily in every run, and takes one step of Adam.

    Args:
        net: From `(runs, batch, ...)` to `(runs, batch, actions)`. A float32 copy is trained.
        tasks: The updates take these in turn.
        alpha: The step size: one number, or one for each run.
        seed: For the episodes and for exploration.

    Attributes:
        updates: How many have been made.
        diverged: Whether the last update met a value that had run away.
    """

    def __init__(
        self, net: Layer, tasks: Sequence[Task], alpha: Floats | float, seed: Seed = 0
    ) -> None:
        require_count("The number of tasks", len(tasks))
        require_between("alpha", float(np.min(alpha)), 0)
        self.net, self.tasks, self.alpha = net.astype(np.float32), tasks, alpha
        self.runs = len(self.net.parameters[0].value)
        self.rng = np.random.default_rng(seed)
        self.envs = [task(self.runs * BATCH, self.rng) for task in tasks]
        self.optimiser = Adam(self.net)
        self.updates, self.diverged = 0, False

    def step(self) -> None:
        """Play one batch, and learn from it."""
        env = self.envs[self.updates % len(self.envs)]
        values, backward = self.net.forward(episodes(env, self.runs))
        action = epsilon_greedy(values, EPSILON, self.rng)
        reward, _, _ = env.step(action.ravel())
        chosen = action[..., None] == np.arange(env.actions)

        target = reward.reshape(self.runs, BATCH, 1).astype(values.dtype)  # Nothing follows.
        error = np.where(chosen, target - values, 0)
        backward(-error / BATCH)
        self.optimiser.step(self.alpha)

        self.updates += 1
        self.diverged = bool(ran_away(values, limit=RUNAWAY))

    def run(self, updates: int) -> Self:
        """Make `updates` more, reporting progress. Divergence raises no error."""
        require_count("updates", updates, 0)
        with may_diverge():
            for _ in progress.track(range(updates)):
                self.step()
        return self

    def success(self, task: Task, trials: int = 200, seed: Seed = 0) -> Floats:
        """`(runs,)` each run's share of right greedy choices in `trials` new episodes.

        Nothing is learned, and training's random stream is left alone.
        """
        require_count("trials", trials)
        env = task(self.runs * trials, seed)
        # A pass keeps what each layer saw, so long episodes go through a few at a time.
        parts = np.array_split(episodes(env, self.runs), -(-trials // BATCH), axis=1)
        with may_diverge():
            values = np.concatenate([self.net(part) for part in parts], axis=1)
            action = epsilon_greedy(values, 0.0, env.rng)
        reward, _, _ = env.step(action.ravel())
        return (reward > 0).reshape(self.runs, trials).mean(axis=1)
