"""From structures to scores: reduce, prepare, and score in blocks. Nothing here needs a database."""

from ienet.scoring.block import Block, Scoring, Task, score_block
from ienet.scoring.chunk import Chunk, ProfileRows, cut_into_chunks
from ienet.scoring.comparing import compare
from ienet.scoring.comparison import Comparison
from ienet.scoring.explaining import ExplainedPair, explain
from ienet.scoring.floors import Floors
from ienet.scoring.profiler import Profiler
from ienet.scoring.reduction import Reduction, reduce
from ienet.scoring.representation import Coverage, LeftOut, Representation
from ienet.scoring.scorer import Scorer
from ienet.scoring.threads import score_on_threads

__all__ = [
    "Block",
    "Chunk",
    "Comparison",
    "Coverage",
    "ExplainedPair",
    "Floors",
    "LeftOut",
    "ProfileRows",
    "Profiler",
    "Reduction",
    "Representation",
    "Scorer",
    "Scoring",
    "Task",
    "compare",
    "cut_into_chunks",
    "explain",
    "reduce",
    "score_block",
    "score_on_threads",
]
