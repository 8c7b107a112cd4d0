"""The training loop: Adam on a margin loss, with early stopping."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from ienet.plugin import Examples, Progress, Weights
from ienet_gmn.batches import Batch
from ienet_gmn.design import Design
from ienet_gmn.network import Arrays, squared_distances
from ienet_gmn.packing import Packed, pack, training_shapes
from ienet_gmn.triplets import draw_triplets

UPDATES_BETWEEN_VALIDATIONS = 50
VALIDATION_TRIPLETS = 600
VALIDATION_BATCHES = 30
LEAST_GAIN = 0.05
"""The share by which the validation loss must fall to count as a gain."""
NEGLIGIBLE_LOSS = 0.002
AVERAGING = 0.05


class Schedule(NamedTuple):
    """What to minimise, how fast and for how long."""

    loss: str
    learning_rate: float
    updates: int
    patience: int


def fit(design: Design, examples: Examples, schedule: Schedule, seed: int, progress: Progress) -> Weights:
    """Train a network of this design, halving the learning rate whenever a validation brings no gain."""
    start, training_rng, validation_rng = np.random.default_rng(seed).spawn(3)
    splits = examples.training, examples.validation, examples.references
    shapes = training_shapes([graph for split in splits if split for graph in split.graphs])
    batches = pack(draw_triplets(examples.training, examples.references, design.vocabulary, training_rng), shapes)
    held_out = draw_triplets(examples.validation, examples.references, design.vocabulary, validation_rng)
    validation = list(islice(pack(islice(held_out, VALIDATION_TRIPLETS), shapes), VALIDATION_BATCHES))

    arrays = average = best = jax.device_put(design.random_arrays(start))
    state = _optimiser().init(arrays)
    best_distances = _distances(best, validation, design.steps)
    best_loss = float(_losses(best_distances, schedule.loss, np).mean())
    rate, stalls, done = schedule.learning_rate, 0, 0
    while done < schedule.updates and stalls < schedule.patience and best_loss > NEGLIGIBLE_LOSS:
        for batch, shape, triplets in islice(batches, min(UPDATES_BETWEEN_VALIDATIONS, schedule.updates - done)):
            progress("training", done, None)
            arrays, average, state = _update(
                arrays, average, state, batch, triplets, rate, design.steps, shape.pairs, schedule.loss
            )
            done += 1
        distances = _distances(average, validation, design.steps)
        loss = float(_losses(distances, schedule.loss, np).mean())
        stalls = 0 if loss < (1 - LEAST_GAIN) * best_loss else stalls + 1
        rate *= 0.5 if stalls else 1
        if loss < best_loss:
            best, best_loss, best_distances = average, loss, distances

    design = replace(design, half_distance=_threshold(best_distances))
    outcome = {"updates": done, "validation_loss": best_loss}
    return Weights({name: np.array(array) for name, array in best.items()}, design.settings() | {"outcome": outcome})


def _optimiser() -> Any:
    return optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam())


def _losses(distances: Any, loss: str, numbers: Any = jnp) -> Any:
    """Li et al.'s equations 12 and 13 with a margin of 1, for each row of (alike, unlike) squared distances."""
    alike, unlike = distances.T
    if loss == "triplet":
        return numbers.maximum(0, alike - unlike + 1)
    return (alike + numbers.maximum(0, 2 - unlike)) / 2


@partial(jax.jit, static_argnames=("steps", "pairs", "loss"))
def _update(
    arrays: Arrays,
    average: Arrays,
    state: Any,
    batch: Batch,
    triplets: int,
    rate: float,
    steps: int,
    pairs: int,
    loss: str,
) -> tuple[Arrays, Arrays, Any]:
    def mean_loss(arrays: Arrays) -> jax.Array:
        losses = _losses(squared_distances(arrays, batch, steps, pairs).reshape(-1, 2), loss)
        return jnp.mean(losses, where=jnp.arange(len(losses)) < triplets)

    directions, state = _optimiser().update(jax.grad(mean_loss)(arrays), state)
    arrays = jax.tree.map(lambda array, direction: array - rate * direction, arrays, directions)
    return arrays, optax.incremental_update(arrays, average, AVERAGING), state


def _distances(arrays: Arrays, batches: Sequence[Packed], steps: int) -> NDArray[np.float32]:
    """A row of (alike, unlike) squared distances for each triplet."""
    found = [squared_distances(arrays, batch, steps, shape.pairs) for batch, shape, _ in batches]
    return np.concatenate(
        [np.reshape(np.asarray(some), (-1, 2))[: packed.triplets] for some, packed in zip(found, batches, strict=True)]
    )


def _threshold(distances: NDArray[np.float32]) -> float:
    """The squared distance that best parts the alike pairs from the unlike: the middle of the gap, if there is one."""
    order = np.argsort(distances, axis=None, kind="stable")
    ascending = distances.ravel()[order]
    last_alike = np.cumsum(np.where(order % 2, -1, 1))[:-1].argmax()
    return max(float(ascending[last_alike : last_alike + 2].mean()), 1e-6)
