"""Small documents for the tests of the store, and a structure collection as pbshm-framework makes it."""

import json
from itertools import pairwise

from bson import Int64

import ienet_schema

POPULATION = "footbridges"


def model(name="ash", *, decks=2, timestamp=10, population=POPULATION, version="1.2.1", length=4):
    """A row of decks on one ground."""
    dimensions = {
        field: {"axis": axis, "source": "nominal", "unit": "m", "value": value}
        for field, axis, value in (("length", "x", length), ("width", "z", 2), ("height", "y", 0.5))
    }
    regular = {
        "type": "regular",
        "contextual": {"type": "deck"},
        "geometry": {
            "type": {"name": "solid", "type": {"name": "translate", "type": {"name": "cuboid"}}},
            "dimensions": dimensions,
        },
        "material": {"type": {"name": "metal", "type": {"name": "aluminiumAlloy"}}},
    }
    names = ["bank", *(f"deck-{number}" for number in range(1, decks + 1))]
    relationships = [
        {
            "name": f"{a} to {b}",
            "type": "boundary" if a == "bank" else "perfect",
            "elements": [{"name": a}, {"name": b}],
        }
        for a, b in pairwise(names)
    ]
    elements = [{"name": "bank", "type": "ground"}, *({"name": deck, **regular} for deck in names[1:])]
    models = {"irreducibleElement": {"type": "grounded", "elements": elements, "relationships": relationships}}
    document = {"version": version, "name": name, "population": population, "timestamp": timestamp, "models": models}
    return json.loads(json.dumps(document))


def outline(name="form", population="reference-forms", **options):
    document = model(name, population=population, **options)
    for element in document["models"]["irreducibleElement"]["elements"][1:]:
        del element["geometry"], element["material"]
    return document


def broken(name="rotten", **options):
    """A model that the schema accepts, with a relationship that names a missing element."""
    document = model(name, **options)
    document["models"]["irreducibleElement"]["relationships"][-1]["elements"][1]["name"] = "nowhere"
    return document


def reading(name="ash", *, timestamp=100, channel="tilt-1", value=0.5, population=POPULATION):
    channels = [{"name": channel, "type": "tilt", "unit": "degrees", "value": value}]
    return {"version": "1.2.1", "name": name, "population": population, "timestamp": timestamp, "channels": channels}


def features(name="ash", *, stored=1):
    source = {"timestamp": {"stored": stored}, "selection": [{"channel": "tilt-1"}]}
    return {"version": "1.3.0", "name": name, "population": POPULATION, "source": source, "features": [{"name": "f1"}]}


def as_bson(document):
    return ienet_schema.for_bson(document, Int64)


def strict_schema(version="1.2.1"):
    """The envelope of an installation's validator: one version only."""
    properties = {"version": {"bsonType": "string", "enum": [version]}, "timestamp": {"bsonType": "long"}}
    return {"bsonType": "object", "required": ["version", "name", "population", "timestamp"], "properties": properties}


def install(database, schema=None, name="structures"):
    collection = database.create_collection(name, validator={"$jsonSchema": schema or strict_schema()})
    collection.create_index(
        ["population", "name", "timestamp", "channels.name"], name="pbshm_framework_channel", unique=True
    )
    return collection


def write_lines(path, documents):
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


def ids(listings):
    return [listing.id for listing in listings]


def names(db, **options):
    return [listing.name for listing in db.list(**options)]
