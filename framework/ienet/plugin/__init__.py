"""All that a plugin needs, and all of ienet that it may import."""

from ienet.errors import IenetError, UsageError
from ienet.model.filling import Mask
from ienet.model.graph import Floats, Graph
from ienet.model.model import GROUND, MATERIAL_PROPERTIES, UNSPECIFIED, Element, Model, Move, Point, Relationship
from ienet.model.reads import MATERIAL, SIZE, Reads, normal_attributes
from ienet.plugin.algorithm import Algorithm, Bounded
from ienet.plugin.explanation import Explanation, Match, Step
from ienet.plugin.kernel import Kernel
from ienet.plugin.node_kernel import AttributedKernel
from ienet.plugin.parameters import Parameter, parameter
from ienet.plugin.reader import Reader, Refusal, Source
from ienet.plugin.rule import Form, Rule
from ienet.plugin.trainable import Examples, Split, Trainable, Trainer
from ienet.plugin.weights import Weights
from ienet.progress import Progress

__all__ = [
    "GROUND",
    "MATERIAL",
    "MATERIAL_PROPERTIES",
    "SIZE",
    "UNSPECIFIED",
    "Algorithm",
    "AttributedKernel",
    "Bounded",
    "Element",
    "Examples",
    "Explanation",
    "Floats",
    "Form",
    "Graph",
    "IenetError",
    "Kernel",
    "Mask",
    "Match",
    "Model",
    "Move",
    "Parameter",
    "Point",
    "Progress",
    "Reader",
    "Reads",
    "Refusal",
    "Relationship",
    "Rule",
    "Source",
    "Split",
    "Step",
    "Trainable",
    "Trainer",
    "UsageError",
    "Weights",
    "normal_attributes",
    "parameter",
]
