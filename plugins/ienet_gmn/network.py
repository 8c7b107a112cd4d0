"""The graph matching network of Li et al. (2019), as pure functions of its arrays. Training and scoring share it."""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp

from ienet_gmn.batches import Batch

Arrays = dict[str, Any]

MASKED = -1e9


def encode(arrays: Arrays, batch: Batch) -> jax.Array:
    """Each node's first state, from its label and its numbers."""
    states = arrays["labels"][batch.labels]
    return jnp.tanh(states + batch.numbers @ arrays["numbers"] if batch.numbers.size else states)


def messages(arrays: Arrays, states: jax.Array, batch: Batch) -> jax.Array:
    """For each node i, the sum over its neighbours j of relu(A h_i + B h_j + the embedding of their relationship).

    The message network's second layer is linear, so it is part of the update's input matrix, and no matrix is
    multiplied once an edge.
    """
    own, other = states @ arrays["receiver"], states @ arrays["sender"]
    take = partial(jnp.take, axis=0, mode="clip")
    sent = take(own, batch.receivers) + take(other, batch.senders) + take(arrays["relationships"], batch.relationships)
    return jax.ops.segment_sum(jax.nn.relu(sent), batch.receivers, len(states))


def attention(states: jax.Array, batch: Batch) -> jax.Array:
    """For each node, a softmax of -|h_i - h_j|^2 / 2 over the nodes j of the other graph of its pair."""
    rows = states.reshape(*batch.graphs.shape, -1)
    closeness = jnp.einsum("rid,rjd->rij", rows, rows) - 0.5 * jnp.sum(rows * rows, axis=-1)[:, None, :]
    is_partner = batch.graphs[:, :, None] ^ 1 == batch.graphs[:, None, :]
    return jax.nn.softmax(jnp.where(is_partner, closeness, MASKED), axis=-1)


def propagate(arrays: Arrays, states: jax.Array, batch: Batch) -> jax.Array:
    """One step: a gated recurrent unit takes each node's messages and its difference from what it attends to."""
    attended = (attention(states, batch) @ states.reshape(*batch.graphs.shape, -1)).reshape(states.shape)
    inputs = jnp.concatenate([messages(arrays, states, batch), states - attended], axis=1)
    reset, keep, new = jnp.split(inputs @ arrays["update_input"] + arrays["update_bias"], 3, axis=1)
    own_reset, own_keep, own_new = jnp.split(states @ arrays["update_state"], 3, axis=1)
    candidate = jnp.tanh(new + _sigmoid(reset + own_reset) * own_new)
    return candidate + _sigmoid(keep + own_keep) * (states - candidate)


def final_states(arrays: Arrays, batch: Batch, steps: int) -> jax.Array:
    """The nodes' states after that many steps, which share their weights."""
    # For gradients, working a step out again is faster than keeping its arrays, which would spill from the cache.
    step = jax.checkpoint(lambda _, states: propagate(arrays, states, batch), prevent_cse=False)
    states: jax.Array = jax.lax.fori_loop(0, steps, step, encode(arrays, batch))
    return states


@partial(jax.jit, static_argnames=("steps", "pairs"))
def squared_distances(arrays: Arrays, batch: Batch, steps: int, pairs: int) -> jax.Array:
    """For each pair, the squared Euclidean distance between its two graph vectors, which are gated sums of nodes."""
    gates, values = jnp.split(
        final_states(arrays, batch, steps) @ arrays["readout"] + arrays["readout_bias"], 2, axis=1
    )
    sums = jax.ops.segment_sum(_sigmoid(gates) * values, batch.graphs.ravel(), 2 * pairs)
    return jnp.sum(((sums[0::2] - sums[1::2]) @ arrays["graph"]) ** 2, axis=1)


@partial(jax.jit, static_argnames="steps")
def last_attention(arrays: Arrays, batch: Batch, steps: int) -> jax.Array:
    """The attention of the last step, when each node knows the most about its surroundings."""
    return attention(final_states(arrays, batch, steps - 1), batch)


def _sigmoid(values: jax.Array) -> jax.Array:
    return 0.5 + 0.5 * jnp.tanh(0.5 * values)
