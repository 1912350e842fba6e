"""Choosing actions from action values."""

import numpy as np

from rlbook.arrays import Bools, Floats, Ints, starts


def best_value(values: Floats, legal: Bools | bool = True) -> Floats:
    """The largest value among the legal actions: `(..., actions)` to `(...)`."""
    return np.maximum.reduce(_by_action(values, legal, -np.inf), axis=-1)


def best_actions(values: Floats, legal: Bools | bool = True) -> Bools:
    """Mark every legal action that ties for the largest value. A NaN is never the best."""
    values = _by_action(values, legal, np.nan)
    return values == np.fmax.reduce(values, axis=-1, keepdims=True)


def chosen(values: Floats, action: Ints) -> Floats:
    """The value of one action in each run: `(runs, actions)` and `(runs,)` to `(runs,)`."""
    return values.ravel()[starts(*values.shape) + action]


def epsilon_greedy(
    values: Floats, epsilon: Floats | float, rng: np.random.Generator, legal: Bools | bool = True
) -> Ints:
    """A best legal action, or with probability `epsilon` any legal one. Ties break at random.

    Args:
        values: `(runs, actions)`.
        epsilon: One number, or one for each run. With 0 the choice is greedy.
        rng: The source of randomness.
        legal: `(runs, actions)`, or True if every action is allowed.

    Returns:
        `(runs,)` actions.
    """
    if values.shape[-1] == 1:
        return np.zeros(values.shape[:-1], dtype=np.intp)
    exploring = epsilon if isinstance(epsilon, float) else np.count_nonzero(epsilon)
    if not exploring and legal is True and (action := _clear_winners(values)) is not None:
        return action
    wanted = best_actions(values, legal)
    if exploring:
        wanted |= (rng.random(values.shape[:-1]) < epsilon)[..., None]
    # Adding 1 lifts the wanted actions above the rest, and the noise picks among them.
    score = wanted + rng.random(values.shape)
    return (score if legal is True else np.where(legal, score, -1.0)).argmax(axis=-1)


def _clear_winners(values: Floats) -> Ints | None:
    """Each run's best action, or None if a tie or a NaN leaves something to chance."""
    action = values.argmax(axis=-1)
    rows = values.reshape(action.size, values.shape[-1])
    beaten = chosen(rows, action.ravel()) > rows.T
    return action if np.count_nonzero(beaten) == values.size - action.size else None


def _by_action(values: Floats, legal: Bools | bool, illegal: float) -> Floats:
    """`values` with the illegal ones replaced, stored so that comparing actions is quick."""
    return np.asfortranarray(values if legal is True else np.where(legal, values, illegal))
