"""The Weisfeiler-Lehman subtree kernel."""

from ienet_wl.algorithm import WeisfeilerLehman

__all__ = ["WeisfeilerLehman"]
