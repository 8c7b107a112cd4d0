"""The graph matching network. JAX is imported only once there is something to train or to score."""

from importlib.util import find_spec

from ienet.plugin import IenetError

if not (find_spec("jax") and find_spec("optax")):
    raise IenetError(
        'it needs JAX and optax. Install them with `pip install ".[gmn]"` in a checkout of ienet, '
        "or with `pip install jax optax`"
    )

from ienet_gmn.algorithm import GraphMatchingNetwork
from ienet_gmn.trainer import MatchingTrainer

__all__ = ["GraphMatchingNetwork", "MatchingTrainer"]
