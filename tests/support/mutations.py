"""Small random changes to a document, most of which make it invalid."""

import copy

VALUES = [None, True, "", "x" * 65, "12", 0, 1, -1, 100, 1.0, -0.5, [], {}, [{}], {"name": "other"}]


def places(value):
    """Every (container, key) in a document."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def words_of(schema):
    """The (field, allowed word) pairs of a $jsonSchema."""
    enums = (
        (key, part[key]["enum"]) for part, key in places(schema) if isinstance(part[key], dict) and "enum" in part[key]
    )
    return {(field, word) for field, words in enums for word in words}


class Mutator:
    """Deletes, renames, adds, repeats and replaces values, with words and parts from a stock of documents."""

    def __init__(self, rng, stock, values=()):
        self.rng, self.values = rng, [*VALUES, *values]
        self.parts = {}
        for part, key in places(stock):
            if isinstance(key, str):
                self.parts.setdefault(key, {})[repr(part[key])] = part[key]
        self.parts = {key: list(found.values()) for key, found in self.parts.items()}

    def mutated(self, document, times=1):
        document = copy.deepcopy(document)
        for _ in range(times):
            self.change(*self.rng.choice(list(places(document))))
        return document

    def change(self, container, key):
        rng, value = self.rng, container[key]
        kind = rng.choice(["delete", "rename", "add", "junk", "borrow", "borrow", "borrow"])
        if kind == "delete":
            del container[key]
        elif kind == "junk":
            container[key] = copy.deepcopy(rng.choice(self.values))
        elif isinstance(container, list):
            container.append(copy.deepcopy(value))
        elif kind == "rename":
            container[rng.choice([f"{key}s", str(key).title(), rng.choice(list(self.parts))])] = container.pop(key)
        else:
            key = key if kind == "borrow" and key in self.parts else rng.choice(list(self.parts))
            container[key] = copy.deepcopy(rng.choice(self.parts[key]))
