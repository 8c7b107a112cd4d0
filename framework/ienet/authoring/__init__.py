"""A kit for plugin authors: a package to start from, and the checks that ienet's own plugins pass."""

from ienet.authoring.contract import assert_contract, check
from ienet.authoring.scaffolding import scaffold
from ienet.authoring.verdict import Verdict

__all__ = ["Verdict", "assert_contract", "check", "scaffold"]
