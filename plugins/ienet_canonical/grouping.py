"""Joining groups that overlap."""

from collections.abc import Iterable, Sequence


def joined_up(groups: Iterable[Sequence[str]]) -> list[list[str]]:
    """The groups of names, with any that share a name made one."""
    group_of: dict[str, list[str]] = {}
    for first, *others in groups:
        larger = group_of.setdefault(first, [first])
        for name in others:
            smaller = group_of.get(name)
            if smaller is None:
                larger.append(name)
                group_of[name] = larger
            elif smaller is not larger:
                if len(larger) < len(smaller):
                    larger, smaller = smaller, larger
                larger += smaller
                group_of.update(dict.fromkeys(smaller, larger))
    return [group for name, group in group_of.items() if group[0] == name]
