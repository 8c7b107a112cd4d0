"""The models that rules reduce, and the graphs that algorithms score."""

from ienet.model.from_document import read_model
from ienet.model.graph import Graph
from ienet.model.model import Element, Model, Move, Relationship
from ienet.model.reads import Reads
from ienet.model.to_graph import to_graph

__all__ = ["Element", "Graph", "Model", "Move", "Reads", "Relationship", "read_model", "to_graph"]
