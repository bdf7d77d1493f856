"""The passwords in a draft's code, which its reader is to paste."""

import pytest

from tests.support.lead import Lead
from tests.support.pumps import LIFT, lift

FORMS = ("10.0.0.1:5432:*:postgres:{}", "CREATE ROLE r PASSWORD '{}';", "psql 'host=db user=r password={}'")
MADE_UP = ("change-me", "my-secret-pw", "Str0ngP@ssw0rd!", "repl_password", "secret123")
HOMELY = ("tigerlily", "hunter2")
RANDOM = ("q7Zk2Lm9Xw4Rt8Vb", "ghp_" + "a1B2" * 9)


@pytest.mark.parametrize(
    ("request_", "kept"),
    [
        (("deep-research",), MADE_UP + HOMELY),
        (("deep-research", "--inline"), MADE_UP),
        (("research",), MADE_UP),
    ],
)
def test_a_draft_keeps_those_that_cannot_be_the_users(surefoot, pages, request_, kept):
    surefoot.write("notes.md", LIFT)
    every = MADE_UP + HOMELY + RANDOM
    code = "\n".join(form.format(password) for password in every for form in FORMS)
    lead = Lead(surefoot, request_[0], "How is replication set up?", *request_[1:])
    source = "notes.md" if request_[0] == "research" else lift(pages)["evidence"][0]["source"]
    draft = {
        "markdown": f"{LIFT} [@q1]\n\n```\n{code}\n```\n",
        "quotes": [{"id": "q1", "source": source, "quote": LIFT}],
    }
    lead.play({"author": draft})
    stored = (lead.folder / "journal.jsonl").read_text() + lead.report
    assert all(form.format(password) in lead.report for password in kept for form in FORMS)
    assert [password for password in every if password in stored] == list(kept)
