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

Layout = tuple[tuple[str, tuple[int, ...]], ...]
"""The name and shape of each array in the one vector that is optimised, which compiles faster than many would."""

UPDATES_BETWEEN_VALIDATIONS = 50
VALIDATION_TRIPLETS = 600
VALIDATION_BATCHES = 30
LEAST_GAIN = 0.05
"""The share by which the validation loss must fall to count as a gain."""
NEGLIGIBLE_LOSS = 0.002
AVERAGING = 0.05
"""What is validated and kept is a moving average of the weights, which each update moves by this share."""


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
    layout = tuple(design.shapes().items())

    def validate(vector: Any) -> tuple[float, Arrays, NDArray[np.float32]]:
        arrays = _unpack(np.asarray(vector), layout)
        distances = _distances(arrays, validation, design.steps)
        return float(margin_losses(distances, schedule.loss).mean()), arrays, distances

    progress("training", 0, None)
    vector = average = jax.device_put(np.concatenate([array.ravel() for array in design.random_arrays(start).values()]))
    state = _optimiser().init(vector)
    best_loss, best_arrays, best_distances = validate(vector)
    rate, stalls, done = schedule.learning_rate, 0, 0
    while done < schedule.updates and stalls < schedule.patience and best_loss > NEGLIGIBLE_LOSS:
        for batch, shape, triplets in islice(batches, min(UPDATES_BETWEEN_VALIDATIONS, schedule.updates - done)):
            fixed = layout, design.steps, shape.pairs, schedule.loss
            # Waiting keeps the progress true, and lets a cancellation take effect at once.
            vector, average, state = jax.block_until_ready(
                _update(vector, average, state, batch, triplets, rate, *fixed)
            )
            done += 1
            progress("training", done, None)
        loss, arrays, distances = validate(average)
        stalls = 0 if loss < (1 - LEAST_GAIN) * best_loss else stalls + 1
        rate *= 0.5 if stalls else 1
        if loss < best_loss:
            best_loss, best_arrays, best_distances = loss, arrays, distances

    design = replace(design, half_distance=parting_distance(best_distances))
    return Weights(best_arrays, design.settings() | {"outcome": {"updates": done, "validation_loss": best_loss}})


def margin_losses(distances: Any, loss: str) -> Any:
    """Li et al.'s pair or triplet loss with a margin of 1, for each row of (alike, unlike) squared distances."""
    alike, unlike = distances.T
    return (alike - unlike + 1).clip(min=0) if loss == "triplet" else (alike + (2 - unlike).clip(min=0)) / 2


def parting_distance(distances: NDArray[np.float32]) -> float:
    """The squared distance that best parts the alike pairs from the unlike: the middle of the gap, if there is one."""
    order = np.argsort(distances, axis=None, kind="stable")
    last_alike = np.cumsum(np.where(order % 2, -1, 1))[:-1].argmax()
    return max(float(distances.ravel()[order[last_alike : last_alike + 2]].mean()), 1e-6)


def _optimiser() -> Any:
    return optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam())


def _unpack(vector: Any, layout: Layout) -> Arrays:
    ends = np.cumsum([np.prod(shape) for _, shape in layout])[:-1]
    parts: list[Any] = np.split(vector, ends) if isinstance(vector, np.ndarray) else jnp.split(vector, ends)
    return {name: part.reshape(shape) for (name, shape), part in zip(layout, parts, strict=True)}


@partial(jax.jit, static_argnames=("layout", "steps", "pairs", "loss"))
def _update(
    vector: jax.Array,
    average: jax.Array,
    state: Any,
    batch: Batch,
    triplets: int,
    rate: float,
    layout: Layout,
    steps: int,
    pairs: int,
    loss: str,
) -> tuple[jax.Array, jax.Array, Any]:
    def mean_loss(vector: jax.Array) -> jax.Array:
        losses = margin_losses(squared_distances(_unpack(vector, layout), batch, steps, pairs).reshape(-1, 2), loss)
        return jnp.mean(losses, where=jnp.arange(len(losses)) < triplets)

    direction, state = _optimiser().update(jax.grad(mean_loss)(vector), state)
    vector -= rate * direction
    return vector, optax.incremental_update(vector, average, AVERAGING), state


def _distances(arrays: Arrays, batches: Sequence[Packed], steps: int) -> NDArray[np.float32]:
    """A row of (alike, unlike) squared distances for each triplet."""
    return np.concatenate(
        [
            np.asarray(squared_distances(arrays, batch, steps, shape.pairs)).reshape(-1, 2)[:triplets]
            for batch, shape, triplets in batches
        ]
    )
