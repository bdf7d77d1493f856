"""Every role has a template, and an example that fits its schema."""

import pytest
from jsonschema import Draft202012Validator

from surefoot.engine import schemas
from surefoot.model import Question, Task
from surefoot.report.brief import role_text
from surefoot.workflows.deep_recon.workflow import WORKFLOW

GIVEN = {
    "most_questions": 2,
    "claims": [],
    "claim_classes": ["versions"],
    "candidates": ["Acme Store"],
    "add_others": True,
    "hard_gates": {"G1": "Takes 8 TB objects"},
    "criteria": {"limits": "Limits"},
    "sentences": [{"id": "s1"}],
    "selection": {},
}


@pytest.mark.parametrize("name", WORKFLOW.roles)
def test_the_example_fits_the_schema(name):
    role = WORKFLOW.roles[name]
    schema = schemas.result_schema(role, Task("t", name, "", "web", questions=(Question("Q1", ""),), input=GIVEN))
    Draft202012Validator(schema).validate(schemas.conform(role.example, schema))
    assert role_text(role.template).startswith("# ")
    assert not role.addendum or role_text(role.addendum).startswith("## ")
