"""What has become of cited passages."""

import shutil

import pytest

from surefoot.engine.journal import Run
from tests.library.runs import FORMATS, ask, commit, committed, stored, write_run
from tests.support.lead import call
from tests.support.site import article

SEND = "def send():\n    retries = 3\n    return post(retries)\n"
POLL = "def poll():\n    retries = 3\n    return get(retries)\n"
CODE = f"import net\n\n{SEND}\n{POLL}"
LIFT = "The pump lifts water 120 m at most."


@pytest.fixture(params=["with its cache", "in a fresh clone"])
def cited(surefoot, request):
    surefoot.write("net.py", CODE)
    folder = write_run(surefoot.project, "net", "Retries?", [("Sending retries 3 times.", "net.py", "retries = 3")])
    if request.param == "in a fresh clone":
        commit(surefoot)
        shutil.rmtree(folder / "cache")
    return folder


@pytest.mark.parametrize(
    ("today", "change", "new"),
    [
        (CODE.replace("\n", "\r\n"), "same", ""),
        (CODE.replace(POLL, POLL.replace("3", "9")), "same", ""),
        (CODE + POLL, "same", ""),
        ("import os\n" + CODE, "moved", ""),
        (f"import net\n\n{POLL}\n\n{SEND}".replace("import net\n", ""), "moved", ""),
        (CODE.replace("= 3", "= 5", 1), "changed", "    retries = 5"),
        (CODE.replace("= 3", "= 3 * 60", 1), "changed", "    retries = 3 * 60"),
        (CODE.replace("retries =", "# retries =", 1), "changed", "    # retries = 3"),
        (CODE.replace(SEND, "\n"), "gone", ""),
    ],
)
def test_code_is_followed_by_its_lines(surefoot, cited, today, change, new):
    surefoot.write("net.py", today)
    before = committed(cited)
    found = ask(surefoot, "recheck", code=int(change in ("changed", "gone")))
    assert found["counts"][change] == 1
    assert [(row["id"], row["passages"][0]["new"]) for row in found["claims"]] in ([("c.1", new)], [])
    assert committed(cited) == before


def test_a_renamed_file_is_followed_and_a_deleted_one_is_gone(surefoot, cited):
    moved = (surefoot.project / "net.py").rename(surefoot.project / "client.py")
    assert ask(surefoot, "recheck")["moved"][0]["passages"][0]["note"] == "Now in client.py."
    moved.unlink()
    assert ask(surefoot, "recheck", code=1)["claims"][0]["change"] == "gone"


def test_prose_that_is_wrapped_anew_has_not_changed(surefoot):
    surefoot.write("notes.md", f"{LIFT} It is red.\n")
    write_run(surefoot.project, "notes", "Lift?", [(LIFT, "notes.md", LIFT)])
    surefoot.write("notes.md", LIFT.replace("water ", "water\n") + " It is blue.\n")
    assert ask(surefoot, "recheck")["claims"] == []


def test_pages_are_read_once_and_one_out_of_reach_is_unknown(surefoot, site):
    pages = {"same": article("A", "News.", LIFT), "changed": article("B", LIFT.replace("120", "90"))}
    urls = [site.add(f"/{name}", page) for name, page in pages.items()]
    urls += [urls[0].replace("same", "gone"), site.add("/unknown", article("C", LIFT), status=503)]
    for name in ("one", "two"):
        write_run(surefoot.project, name, "Lift?", [(f"{LIFT} {url}", url, LIFT) for url in urls])
    assert ask(surefoot, "recheck", "--files-only")["claims"] == []
    assert not site.requests
    found = ask(surefoot, "recheck", code=1)
    assert [row["change"] for row in found["claims"]] == ["changed", "gone", "unknown"] * 2
    assert sum("/same" in str(request) for request in site.requests) == 1
    text = call(surefoot, "recheck", "research/one", code=1).stdout
    assert f"- {LIFT}\n      + {LIFT.replace('120', '90')}" in text
    assert "Checked 3 of 4 claims" in text


def test_a_journal_from_a_clone_cannot_have_a_file_outside_the_project_read(surefoot):
    surefoot.write("~/keys.txt", "The vault code is 1111.")
    folder = write_run(surefoot.project, "x", "Code?", [("A code.", "../home/keys.txt", "The vault code is 1111.")])
    shutil.rmtree(folder / "cache")
    surefoot.write("~/keys.txt", "The vault code is 4821.")
    [row] = ask(surefoot, "recheck")["claims"]
    assert (row["change"], "4821" in str(row)) == ("unknown", False)


@pytest.mark.parametrize("workflow", ["research", "recon"])
def test_a_run_of_format_1_is_rechecked(surefoot, workflow):
    folder = stored(surefoot, workflow)
    assert ask(surefoot, "recheck")["counts"]["same"] == 1
    ref = Run.open(folder).state.evidence[0].source
    surefoot.write(ref, (FORMATS / "1" / ref).read_text().replace("3", "7"))
    assert ask(surefoot, "recheck", code=1)["claims"][0]["change"] == "changed"
