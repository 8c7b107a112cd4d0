"""Valid documents of every version, with every geometry, material, unit, relationship and channel.

`models()` and `documents()` are hypothesis strategies. `Author` builds the same from a seed, and `catalogue` lists
small documents that between them use each word of a version. What they give has no errors, but may have warnings.
"""

import random

from hypothesis import strategies as st

import ienet_schema as schema

NATURES = [(kind, name) for kind, names in schema.NATURES.items() for name in names]
PROPERTIES = [*schema.PROPERTY_UNITS, *schema.UNITLESS_PROPERTIES, *schema.HARDNESS_PARAMETERS]


def nested(path, key="type"):
    """("metal", "copperAlloy") as {"name": "metal", "type": {"name": "copperAlloy"}}."""
    return {"name": path[0]} | ({key: nested(path[1:], key)} if path[1:] else {})


class Author:
    """Writes random valid parts. `detail` is the chance of each optional field; `units` are those of lengths."""

    def __init__(self, seed, version=schema.CURRENT_VERSION, detail=0.7, units=schema.LENGTH_UNITS):
        self.rng = random.Random(seed)
        self.version, self.detail, self.units = version, detail, units

    def pick(self, choices):
        return self.rng.choice(list(choices))

    def perhaps(self, **builders):
        return {key: build() for key, build in builders.items() if self.rng.random() < self.detail}

    def number(self):
        return self.pick([self.rng.randint(1, 500), round(self.rng.uniform(0.01, 500), 3)])

    def quantity(self, units):
        return {"unit": self.pick(units), "value": self.pick([-1, 0, 1, 1]) * self.number()}

    def offset(self, axes):
        return {axis: self.quantity(self.units) for axis in axes}

    def coordinates(self):
        return {"global": {"translational": self.offset("xyz")}}

    def pose(self):
        turn = {angle: self.quantity(schema.ANGLE_UNITS) for angle in ("alpha", "beta", "gamma")}
        return {"global": {"translational": self.offset("xyz"), **self.perhaps(rotational=lambda: turn)}}

    def dimension(self, units):
        origin = {"axis": self.pick(schema.AXES), "source": self.pick(schema.SOURCES)}
        return origin | {"unit": self.pick(units), "value": self.number()}

    def dimensions(self, names, shape=""):
        if shape == "other":
            units = [unit for unit in self.units if unit != "other"] or ["m"]
            sizes = {name: self.dimension(units) for name in (*names, "reach")}
            return sizes | {"sweep": self.dimension([*units, "degrees", "radians"])}
        sizes = {name: self.dimension(schema.ANGLE_UNITS if name == "angle" else self.units) for name in names}
        return sizes | self.perhaps(mass=lambda: self.dimension(["kg"]))

    def bounding(self):
        return {"type": "cuboid"} | {side: self.dimension(self.units) for side in ("length", "width", "height")}

    def profile(self):
        series, value = self.pick([("naca-four-digit-series", "2412"), ("naca-five-digit-series", "23012")])
        twist = self.perhaps(twistAngle=lambda: self.dimension(schema.ANGLE_UNITS))
        return {"type": series, "value": value, "dimensions": self.dimensions(["chordLength"]) | twist}

    def face(self, body, shape):
        names = schema.geometry_types(self.version)[body, "translateAndScale", shape].face_dimensions
        face = {"dimensions": self.dimensions(names, shape), "translational": self.offset("yz")}
        return face | ({"profile": self.profile()} if shape == "aerofoil" else {})

    def faces(self, body, shape):
        if shape != "compound":
            return {"left": self.face(body, shape), "right": self.face(body, shape)}
        shapes = self.rng.sample(["aerofoil", self.pick(["cuboid", "cylinder", "other"])], 2)
        return {side: {"type": s, **self.face(body, s)} for side, s in zip(("left", "right"), shapes, strict=True)}

    def geometry(self, path=None):
        types = schema.geometry_types(self.version)
        path = path or self.pick(types)
        names, geometry = types[path].dimensions, {"type": nested(path)}
        if path[-2] == "translateAndScale":
            if self.rng.random() < self.detail:
                geometry |= {"bounding": self.bounding(), "faces": self.faces(path[0], path[-1])}
                geometry |= self.perhaps(dimensions=lambda: self.dimensions(names))
            return geometry
        if path[-1] == "aerofoil":
            geometry["profile"] = self.profile()
        if path[-2] == "translate" or schema.since("1.3.0", self.version):
            geometry |= self.perhaps(bounding=self.bounding)
        return geometry | self.perhaps(dimensions=lambda: self.dimensions(names, path[-1]))

    def conditional_value(self, parameters=None):
        climate = {"temperature": self.quantity(schema.TEMPERATURE_UNITS), "humidity": self.quantity(["%"])}
        conditions = {"environmental": climate, "parameters": parameters or {"rate": self.quantity(["Hz"])}}
        kept = self.perhaps(**{key: lambda key=key: conditions[key] for key in conditions})
        return {"value": self.number(), **(kept or conditions)}

    def material_property(self, name=None):
        name = name or self.pick(PROPERTIES)
        if name in schema.HARDNESS_PARAMETERS:
            test = {key: {"unit": self.pick(u), "value": 0} for key, u in schema.HARDNESS_PARAMETERS[name].items()}
            return {"type": name, "value": [self.conditional_value(test)]}
        value = self.pick([self.number(), self.number(), 210_000_000_000, [self.conditional_value()]])
        unit = {"unit": self.pick(schema.PROPERTY_UNITS[name])} if name in schema.PROPERTY_UNITS else {}
        return {"type": name, **unit, "value": value}

    def material(self, path=None, properties=None):
        types = schema.material_types(self.version)
        path = path or self.pick(types)
        described = self.perhaps(properties=lambda: properties or [self.material_property() for _ in range(2)])
        if path == ("composite",) and schema.since("1.2.1", self.version):
            base, filler = (self.material(self.pick(t for t in types if t != path)) for _ in range(2))
            matrix = {"base": base, "embedded": [filler | {"method": self.pick(schema.EMBEDDING_METHODS)}]}
            return {"type": nested(path), "matrix": matrix, **described}
        return {"type": nested(path), **({"symmetry": "isotropic"} if described else {}), **described}

    def element(self, name, **given):
        element = {"name": name, "type": "regular", "contextual": {"type": self.pick(schema.CONTEXTUAL_TYPES)}}
        element |= {"geometry": self.geometry(), "material": self.material()}
        return element | self.perhaps(coordinates=self.pose, description=lambda: "as built") | given

    def freedoms(self):
        def spans(axes, units):
            chosen = self.rng.sample(axes, self.rng.randint(1, 3))
            return {axis: {"minimum": -1.5, "maximum": self.number(), "unit": self.pick(units)} for axis in chosen}

        moves = {"translational": spans(["x", "y", "z"], self.units)}
        turns = self.perhaps(rotational=lambda: spans(["alpha", "beta", "gamma"], schema.ANGLE_UNITS))
        return {"global": turns | (self.perhaps(translational=lambda: moves["translational"]) if turns else moves)}

    def relationship(self, name, type_, members, nature=None):
        relationship = {"name": name, "type": type_, "elements": [{"name": member} for member in members]}
        relationship |= self.perhaps(description=lambda: "as surveyed")
        if type_ in ("perfect", "boundary"):
            return relationship | self.perhaps(coordinates=self.coordinates)
        for member in relationship["elements"]:
            member |= self.perhaps(coordinates=self.coordinates)
            if type_ == "connection":
                member["nature"] = nested(("static", self.pick(schema.NATURES["static"])), "nature")
        if type_ == "joint":
            nature = nature or self.pick(NATURES)
            relationship["nature"] = nested(nature, "nature")
            relationship |= self.perhaps(degreesOfFreedom=self.freedoms) if nature[0] == "dynamic" else {}
        return relationship

    def channel(self, type_=None):
        units = schema.channel_units(self.version)
        type_ = type_ or self.pick([*units, *schema.UNITLESS_CHANNELS])
        if type_ not in units:
            value = {"integer": 7, "double": self.number(), "text": "calm", "date": self.pick([5, 2**60])}[type_]
            return {"name": type_, "type": type_, "value": value}
        value = self.pick([self.number(), 2**40, {"min": -(2**35), "max": 2.5, "mean": 1, "std": 0.5}])
        return {"name": type_, "type": type_, "unit": self.pick(units[type_]), "value": value}

    def document(self, **contents):
        envelope = {"version": self.version, "name": f"structure-{self.rng.getrandbits(48):x}"}
        envelope |= {"population": "random-documents", "timestamp": self.pick([0, 1_700_000_000_123_456_789])}
        if schema.since("1.4.1", self.version):
            envelope["health"] = self.pick([{"state": -1}, {"state": 0}, {"state": 12, "description": "cracked"}])
        return envelope | contents

    def model_of(self, elements, relationships=()):
        grounded = any(element["type"] == "ground" for element in elements)
        model = {"type": "grounded" if grounded else "free", "elements": elements}
        model |= {"relationships": relationships} if relationships else {}
        return self.document(models={"irreducibleElement": model})

    def model(self, size=5):
        """A model in one piece, of `size` regular elements and up to two grounds."""
        names = [f"part-{index}" for index in range(size)]
        elements, relationships = [self.element(name) for name in names], []
        for index in range(1, size):
            type_ = self.pick(["perfect", "joint", "connection"])
            others = self.rng.sample(names[:index], min(index, self.rng.randint(1, 3)) if type_ == "connection" else 1)
            relationships.append(self.relationship(f"link-{index}", type_, [names[index], *others]))
        for index in range(self.rng.randint(0, 2)):
            elements.append({"name": f"ground-{index}", "type": "ground"})
            members = self.rng.sample([f"ground-{index}", self.pick(names)], 2)
            relationships.append(self.relationship(f"footing-{index}", "boundary", members))
        return self.model_of(elements, relationships)

    def readings(self):
        return self.document(channels=[self.channel() for _ in range(3)])

    def features(self):
        source = {"timestamp": {"stored": 5}, "selection": [{"name": "mast"}]}
        document = self.document(source=source, features=[{"name": "modes", "type": {"name": "abstract"}}])
        del document["timestamp"]
        return document


def catalogue(version, seed=0, detail=1.0):
    """Small documents that between them hold each geometry, material, property, relationship and channel."""
    author = Author(seed, version, detail)

    def bare(name="part", **given):
        plain = {
            "geometry": {"type": nested(("solid", "translate", "cuboid"))},
            "material": {"type": {"name": "other"}},
        }
        return {"name": name, "type": "regular", "contextual": {"type": "beam"}} | plain | given

    for path in schema.geometry_types(version):
        yield author.model_of([bare(geometry=author.geometry(path))])
    for path in schema.material_types(version):
        yield author.model_of([bare(material=author.material(path, [{"type": "elongation", "value": 1}]))])
    for name in PROPERTIES:
        yield author.model_of([bare(material=author.material(("metal",), [author.material_property(name)]))])
    for context in schema.CONTEXTUAL_TYPES:
        yield author.model_of([bare(contextual={"type": context}, **author.perhaps(coordinates=author.pose))])
    for type_, nature in [("perfect", None), ("connection", None), *(("joint", nature) for nature in NATURES)]:
        yield author.model_of([bare("a"), bare("b")], [author.relationship("link", type_, "ab", nature)])
    yield author.model_of([bare("a"), {"name": "b", "type": "ground"}], [author.relationship("link", "boundary", "ab")])
    for type_ in (*schema.channel_units(version), *schema.UNITLESS_CHANNELS):
        yield author.document(channels=[author.channel(type_)])
    if schema.since("1.3.0", version):
        yield author.features()


def authors(versions=schema.VERSIONS, units=schema.LENGTH_UNITS):
    """A strategy for an Author."""
    details = st.sampled_from([0.0, 0.5, 1.0])
    return st.builds(Author, st.integers(0, 2**32), st.sampled_from(versions), details, st.just(units))


def models(versions=schema.VERSIONS, max_size=6, units=schema.LENGTH_UNITS):
    """A strategy for valid model documents. Dimensions are positive, but need not make a shape that could be built."""
    return st.builds(Author.model, authors(versions, units), st.integers(1, max_size))


def documents(versions=schema.VERSIONS):
    """A strategy for valid model and channel documents."""
    return models(versions) | st.builds(Author.readings, authors(versions))
