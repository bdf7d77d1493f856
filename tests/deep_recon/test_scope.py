"""A decision that reads the project."""

from tests.deep_recon.scene import LIFT, Recon, cell, choosing, explore, select, sentence, write
from tests.support.lead import claim

CODE = "HEDWIG_DEPTH = 150\n"
DEPTH = "The controller sets HEDWIG_DEPTH to 150."
GENERIC, PRIVATE = "How high can it lift water?", "Can it reach HEDWIG_DEPTH?"
EXPLORED = {"claims": [claim(DEPTH, "src/well.py", CODE.strip())], "ask_the_web": [GENERIC, PRIVATE]}


def on_the_web(lead):
    return [task for task in lead.seen if lead.seen[task]["role"] in ("researcher", "cross-checker", "red-team")]


def test_fit_with_the_code_is_scored_and_nothing_of_it_reaches_the_web(surefoot, web):
    def score(given):
        fit = cell("Aqua", "fit", 1, "code-1.1") | {"claims": ["code-1.1", "aqua-r1-1.1"]}
        return {"cells": [*choosing(web)["scorer"](given)["cells"], fit]}

    surefoot.write("src/well.py", CODE)
    lead = select(surefoot, web, {}, "--scope", "src", "--prefer", "fit=5", until="code-1")
    assert "generic questions" in lead.plan
    lead.work("code-1", "read", web.maker, code=1)
    assert "HEDWIG_DEPTH is from the files" in lead.submit("code-1", EXPLORED)["faults"][0]
    lead.next()
    lead.play(choosing(web) | {"scorer": score})
    assert GENERIC in lead.given("aqua-r1-1")["in_particular"]
    assert not any(
        "HEDWIG" in lead.brief(task) or "well.py" in lead.brief(task) for task in ("plan-1", *on_the_web(lead))
    )
    [row] = [line for line in lead.section("The evidence").splitlines() if line.startswith("| Fit with our code")]
    assert all(part in row for part in (DEPTH, LIFT, "src/well.py:1"))
    lead("verify", lead.folder)


def test_a_conclusion_that_names_the_code_goes_to_no_red_team_and_a_refresh_sees_the_code_change(surefoot, web):
    def conclude(given):
        conclusions = [{"text": "No pump reaches HEDWIG_DEPTH."}, {"text": "The Aqua pump suits deep wells."}]
        return write(given, answer=[sentence(DEPTH, "code-1.1")], conclusions=conclusions)

    surefoot.write("src/well.py", CODE)
    lead = explore(surefoot, web, {"explorer": EXPLORED, "writer": conclude}, "--scope", "src", "--red-team", "on")
    assert lead.roles("red-team") == ["red-team-r1-1"]
    assert not any("HEDWIG" in lead.brief(task) for task in on_the_web(lead))
    surefoot.write("src/well.py", "HEDWIG_DEPTH = 40\n")
    later = Recon(surefoot, "--intent", "refresh").play()
    assert later.states["code-1.1"] == "unsupported"
    assert DEPTH[:-1] not in later.section("Executive summary")
    assert not any("HEDWIG" in later.brief(task) for task in later.roles("refresher"))


def test_a_name_that_only_the_decision_holds_reaches_no_web_task(surefoot, web):
    def conclude(given):
        return write(given, conclusions=[{"text": "Tamar needs the Aqua pump."}, {"text": "The Aqua pump lifts well."}])

    surefoot.write("src/well.py", CODE)
    script = {"explorer": EXPLORED | {"ask_the_web": [GENERIC, "Is it sold in Tamar?"]}, "writer": conclude}
    lead = explore(surefoot, web, script, "--scope", "src", "--red-team", "on", "--decision", "Buy Aqua for Tamar?")
    assert lead.roles("red-team") == ["red-team-r1-1"]
    assert not any("Tamar" in lead.brief(task) for task in on_the_web(lead))


def test_an_experiment_that_the_user_allows_settles_a_gate(surefoot, web):
    def score(given):
        if "earlier_cells" in given:
            return {"gates": [{"candidate": "Aqua", "gate": "G1", "result": "pass", "claims": ["observe-1.1"]}]}
        return choosing(web)["scorer"](given) | {"experiments": [{"command": "git --version", "why": "It tells."}]}

    script = {"scorer": score, "explorer": {"claims": [claim("Git is installed.", "command:1", "git version")]}}
    lead = select(surefoot, web, script, "--gate", "Its driver is installed", until="try-1")
    assert (lead.seen["try-1"]["agent"], "git --version" in lead.brief("try-1")) == ("lead", True)
    surefoot("capture", lead.folder, "--", "git", "--version")
    assert lead.play(script).last["selection"]["pick"] == "Aqua"
    assert "Passes. Git is installed. (`command:1:" in lead.section("The evidence")
    assert not any("Git is" in lead.brief(task) for task in on_the_web(lead))


def test_no_file_of_a_run_holds_a_path_of_this_machine(surefoot, web):
    report = surefoot.project.parent / "downloads" / "a.md"
    report.parent.mkdir()
    report.write_text(f"{LIFT[:-1]} ([source]({web.maker})).")
    surefoot.write("src/well.py", CODE)
    lead = Recon(surefoot, "--import", report, "--scope", surefoot.project / "src").play({"explorer": EXPLORED})
    Recon(surefoot, "--intent", "refresh", topic=lead.folder).play()
    kept = [path for path in lead.folder.rglob("*.*") if path.is_file() and not {"cache", "tasks"} & {*path.parts}]
    assert "code-1.1" in lead.claims
    assert [path.name for path in kept if str(surefoot.project.parent) in path.read_text(encoding="utf-8")] == []


def test_with_no_model_the_code_is_still_quoted(surefoot, site):
    surefoot.write("src/pumps.md", "Our borehole pumps are serviced in production every 500 hours by the project.\n")
    flags = ("--scope", "src", "--preset", "quick", "--worker", "extractive", "--yes")
    done = surefoot.json("run", "deep-recon", "Borehole pumps", *flags, code=None)
    assert "src/pumps.md:1" in (surefoot.project / done["report"]).read_text(encoding="utf-8")
