"""The Jaccard index of the largest connected common subgraph."""

from ienet_mcs.algorithm import JaccardMcs

__all__ = ["JaccardMcs"]
