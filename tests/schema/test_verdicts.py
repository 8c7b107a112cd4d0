"""Our Python validator, our MongoDB validator and the official ones give the same verdicts, in a real server."""

import json
import random

import bson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pymongo.errors import WriteError

from ienet_schema import VERSIONS, check, for_bson, mongo_validator, schema_problems
from ienet_schema.definition import document as definition
from ienet_schema.notation import for_mongodb
from tests.support.documents import Author, catalogue, documents
from tests.support.mutations import Mutator, words_of

OFFICIAL_VERSIONS = ("1.1.0", "1.1.1", "1.2.0", "1.2.1")


def official(shared_data, version):
    return json.loads((shared_data / "official-validators" / f"{version}.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def stock():
    parts = [document for version in ("1.1.0", "1.4.1") for document in catalogue(version)]
    return [for_bson(document, bson.Int64) for document in parts]


def trials(version, seed, stock):
    """The catalogue of a version, then mutants of each entry, and the number of the former."""
    rng = random.Random(seed)
    valid = [for_bson(document, bson.Int64) for document in catalogue(version, seed, rng.choice([0.7, 1.0]))]
    mutator = Mutator(rng, stock, [bson.Int64(3), 2**40])
    mutants = [mutator.mutated(document, times) for document in valid for times in (1, 1, 2)]
    # Each official validator takes one version alone, where ours would read a changed one by that version's rules.
    return valid + [mutant for mutant in mutants if mutant.get("version") == version], len(valid)


def verdicts(database, cases, *validators):
    """For each validator, whether it accepts each case. A query does it without the cost of a refusal's report."""
    database.cases.drop()
    database.cases.insert_many([case | {"_id": index} for index, case in enumerate(cases)])
    accepted = [set(database.cases.distinct("_id", validator)) for validator in validators]
    return [[index in found for index in range(len(cases))] for found in accepted]


def disagreements(cases, ours, theirs):
    return [(mine, case) for case, mine, other in zip(cases, ours, theirs, strict=True) if mine != other]


@pytest.mark.parametrize("version", OFFICIAL_VERSIONS)
@settings(max_examples=2)
@given(seed=st.integers(0, 2**32))
def test_mongodb_validator_gives_the_official_verdicts(shared_data, raw_db, stock, version, seed):
    cases, valid = trials(version, seed, stock)
    ours, theirs = verdicts(raw_db, cases, mongo_validator(), {"$jsonSchema": official(shared_data, version)})
    assert disagreements(cases, ours, theirs) == []
    assert all(theirs[:valid])
    assert 0.1 < sum(theirs[valid:]) / len(theirs[valid:]) < 0.6


@pytest.mark.parametrize("version", VERSIONS)
@settings(max_examples=1)
@given(seed=st.integers(0, 2**32))
def test_python_and_mongodb_validators_agree(raw_db, stock, version, seed):
    cases, valid = trials(version, seed, stock)
    python = [not schema_problems(case) for case in cases]
    stored = [for_bson(case, bson.Int64) if passed else case for case, passed in zip(cases, python, strict=True)]
    [server] = verdicts(raw_db, stored, mongo_validator())
    assert disagreements(cases, python, server) == []
    assert all(python[:valid])
    assert not all(python)


@pytest.mark.parametrize("version", OFFICIAL_VERSIONS)
def test_vocabulary_is_the_official_one(shared_data, version):
    """The documents above are written in our own words, so they could not show that one was missing."""
    ours = words_of(for_mongodb(definition(version))) - {("version", other) for other in VERSIONS if other != version}
    assert ours == words_of(official(shared_data, version))


def test_official_examples_are_accepted(shared_data):
    paths = sorted((shared_data / "schema-examples").glob("*.json"))
    assert paths
    for path in paths:
        assert all(problem.warning for problem in check(json.loads(path.read_bytes()))), path.name


def test_reference_forms_are_outlines(shared_data):
    paths = sorted((shared_data / "reference-forms").glob("*.json"))
    assert paths
    for path in paths:
        document = json.loads(path.read_bytes())
        assert check(document, outline=True) == []
        assert str(check(document)[0]).endswith("geometry: is missing")


def test_a_collection_takes_valid_documents_and_gives_them_back_valid(raw_db):
    collection = raw_db.create_collection("guarded", validator=mongo_validator())

    @given(documents())
    def round_trip(document):
        found = collection.find_one(collection.insert_one(for_bson(document, bson.Int64)).inserted_id)
        assert check(found) == check(document)
        assert all(problem.warning for problem in check(found))
        assert found == document | {"_id": found["_id"]}

    round_trip()
    with pytest.raises(WriteError):
        collection.insert_one(Author(0).model() | {"timestamp": 5})


def test_the_validator_states_its_versions_where_other_programs_look():
    assert mongo_validator()["$jsonSchema"]["properties"]["version"]["enum"] == list(VERSIONS)
