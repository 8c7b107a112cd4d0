"""The options for training a graph matching network."""

from typing import Literal

from ienet.plugin import Examples, Graph, IenetError, Progress, Reads, Trainer, Weights, normal_attributes, parameter
from ienet_gmn.batches import MOST_NODES
from ienet_gmn.design import MOST_STEPS, Design
from ienet_gmn.encoding import Vocabulary, without_natures

MOST_TRAINING_NODES = MOST_NODES // 2
"""Training keeps the attention of every step in memory."""


class MatchingTrainer(Trainer):
    """Trains with Adam on a margin loss, and keeps the weights that do best on the validation split."""

    attributes: str = parameter(
        "none", "Numbers to read besides the labels: material, size, both or none.", normalise=normal_attributes
    )
    natures: bool = parameter(False, "Whether to tell bolted joints from welded ones and so on, not only their types.")
    loss: Literal["pair", "triplet"] = parameter(
        "pair", "pair pulls alike graphs together and pushes others apart; triplet asks only that the alike be nearer."
    )
    node_state: int = parameter(32, "The length of a node's state.", minimum=2, maximum=256)
    graph_vector: int = parameter(128, "The length of a graph's vector.", minimum=1, maximum=1024)
    steps: int = parameter(5, "The number of propagation steps.", minimum=1, maximum=MOST_STEPS)
    learning_rate: float = parameter(0.002, "Adam's first learning rate.", minimum=1e-6, maximum=1)
    updates: int = parameter(3000, "The most batches to learn from. With 0, the weights stay random.", minimum=0)
    patience: int = parameter(4, "Stop after this many validations in a row bring no gain.", minimum=1)

    def reads(self) -> Reads:
        """The labels, the relationships and the chosen attributes."""
        return Reads(self.labels, joints=True, material="material" in self.attributes, size="size" in self.attributes)

    def view(self, graph: Graph) -> Graph:
        """The graph without the natures of its joints, unless those are read."""
        if len(graph) > MOST_TRAINING_NODES:
            raise IenetError(f"gmn trains on graphs of at most {MOST_TRAINING_NODES:,} elements, not {len(graph):,}")
        return graph if self.natures else without_natures(graph)

    def train(self, examples: Examples, seed: int, progress: Progress) -> Weights:
        """Fit a new network to the examples."""
        from ienet_gmn.fitting import Schedule, fit

        references = examples.references.graphs if examples.references else ()
        vocabulary = Vocabulary.of(examples.training.graphs + references)
        design = Design(vocabulary, self.node_state, self.graph_vector, self.steps, self.natures)
        return fit(
            design, examples, Schedule(self.loss, self.learning_rate, self.updates, self.patience), seed, progress
        )
