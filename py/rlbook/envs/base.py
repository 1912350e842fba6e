"""What every environment has in common."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

import numpy as np

from rlbook.arrays import Bools, Floats, Ints, Seed
from rlbook.settings import require_count

State = TypeVar("State")
_ONE = np.array(1)  # numpy would otherwise make this array again at every step.


class Environment(ABC, Generic[State]):
    """Many independent copies of one task, stepped together.

    A subclass writes `observe`, `restart` and `move`, and calls `reset` once it is set up.

    Attributes:
        runs: How many copies there are.
        actions: How many actions there are, numbered from 0.
        time_limit: The number of steps after which an episode is cut off.
        steps: `(runs,)` steps taken in each copy's current episode.
    """

    actions: int

    def __init__(self, runs: int, seed: Seed = 0, time_limit: float = np.inf) -> None:
        require_count("runs", runs)
        self.runs = runs
        self.rng = np.random.default_rng(seed)
        self.time_limit = time_limit
        self.steps = np.zeros(runs, dtype=np.intp)

    @abstractmethod
    def observe(self) -> State:
        """The state of every run. Later steps must not change the arrays returned."""

    @abstractmethod
    def restart(self, which: Ints) -> None:
        """Put the runs numbered in `which` in a starting state."""

    @abstractmethod
    def move(self, action: Ints) -> tuple[Floats, Bools]:
        """Apply `(runs,)` actions; return each run's reward, and whether its task ended."""

    def legal(self) -> Bools | bool:
        """`(runs, actions)` marking the actions allowed now, or True if all are."""
        return True

    def reset(self, which: Ints | None = None) -> None:
        """Begin a new episode in the runs numbered in `which`, or in all of them."""
        which = np.arange(self.runs) if which is None else which
        self.steps[which] = 0
        self.restart(which)

    def step(self, action: Ints) -> tuple[Floats, Bools, Bools]:
        """Take one action in every run; return `(reward, terminated, truncated)`, each `(runs,)`.

        `terminated` means that the task is over, so nothing more can be earned. `truncated`
        means only that we stopped watching, so a learner should still bootstrap.
        """
        reward, terminated = self.move(action)
        self.steps += _ONE
        if self.time_limit == np.inf:
            return reward, terminated, np.zeros(self.runs, dtype=bool)
        return reward, terminated, (self.steps >= self.time_limit) & ~terminated
