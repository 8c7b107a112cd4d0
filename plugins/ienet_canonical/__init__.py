"""The forms ``canonical`` and ``paper``, which remove an author's choices from an IE model.

Both follow section 3.1 of the canonical-form paper by Brennan and colleagues; docs/forms.md says where they part.
"""

from ienet.plugin import Form
from ienet_canonical.individual_ground import IndividualGround
from ienet_canonical.members import Members
from ienet_canonical.perfect_joint_joint import PerfectJointJoint
from ienet_canonical.perfect_perfect import PerfectPerfect
from ienet_canonical.piers import Piers
from ienet_canonical.repeated_joints import RepeatedJoints

__all__ = [
    "CANONICAL",
    "PAPER",
    "IndividualGround",
    "Members",
    "PerfectJointJoint",
    "PerfectPerfect",
    "Piers",
    "RepeatedJoints",
]

CANONICAL = Form(
    name="canonical",
    version="1",
    rules=(IndividualGround(), Members(), RepeatedJoints(), Piers()),
    description="One graph for a structure, however its author divided it",
)

PAPER = Form(
    name="paper",
    version="1",
    rules=(IndividualGround(), PerfectJointJoint(), PerfectPerfect()),
    description="The three rules of the canonical-form paper, as published",
)
