"""Plays the lead agent and its workers through the command line.

Each command runs in this process, through the same entry point as the program: a run takes dozens of them.
"""

import contextlib
import io
import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from surefoot.cli import main
from surefoot.report.markdown import escape

NOTHING = {"gaps": [{"text": "Any source."}]}


def call(surefoot, *args, code=0, stdin=""):
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.chdir(surefoot.project),
        mock.patch.dict(os.environ, surefoot.env, clear=True),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main([str(arg) for arg in args])
        except SystemExit as ended:
            done = SimpleNamespace(returncode=ended.code, stdout=out.getvalue(), stderr=err.getvalue())
    crash = Path(done.stderr.split()[-1]).read_text() if done.returncode == 3 else ""
    assert done.returncode in ((0, 1, 2) if code is None else (code,)), done.stdout + done.stderr + crash
    return done


def task_data(brief):
    return json.JSONDecoder().raw_decode(brief.split("## Your task")[1].split("json\n", 1)[1])[0]


def claim(statement, source, quote=None, key="c1", **fields):
    evidence = {"source": source, "quote": quote or statement}
    evidence |= {name: fields.pop(name) for name in ("source_type", "seen_in_browser", "line") if name in fields}
    return {"id": key, "statement": statement, "load_bearing": True, "evidence": [evidence], **fields}


def drafted(claims):
    """A draft with a sentence for each claim, which cites the claim's quotes."""
    quotes, lines = [], []
    for row in claims:
        own = [{"id": f"q{len(quotes) + n}", **item} for n, item in enumerate(row["evidence"], 1)]
        quotes += [{name: value for name, value in item.items() if name != "source_type"} for item in own]
        lines.append(f"{escape(row['statement'])} [{'; '.join('@' + item['id'] for item in own)}]")
    return {"markdown": "\n\n".join(lines), "quotes": quotes} if claims else NOTHING


def prove_all(given, verdicts=None, **fields):
    """A proofreader's result that affirms each unit from its first passage. `verdicts` has others, by some words."""
    passages = {row["id"]: row["quote"] for row in given["passages"]}

    def review(unit):
        other = next((verdict for words, verdict in (verdicts or {}).items() if words in unit["text"]), None)
        usual = "affirmed" if unit.keys() & {"cites", "marked", "searched_in_vain"} else "no-fact"
        quote = passages[unit["cites"][0]][:1000] if "cites" in unit else ""
        return {"unit": unit["id"], "verdict": other or usual, "quote": quote, "note": "Not so." if other else ""}

    return {"reviews": list(map(review, given["units"])), **fields}


def write_up(given):
    """An author's result that states each claim of its task as it stands."""
    lines = [f"{escape(row['statement'])} [@{row['id']}]" for row in given.get("claims", ())]
    return {"markdown": "\n\n".join(lines)} if lines else NOTHING


def sentence(text, *claims, **fields):
    return {"text": text, "claims": list(claims), **fields}


def affirm_all(given, **fields):
    """A verifier's result that affirms each claim from every one of its sources."""
    passages = {row["id"]: row for row in given["passages"]}

    def review(unit):
        cited = [passages[name] for name in unit.get("cites", ())]
        row = {"unit": unit["id"], "verdict": "affirmed", "quote": cited[0]["quote"][:1000] if cited else ""}
        return row | {"confirmed_by": [passage["source"] for passage in cited], **fields}

    return {"reviews": list(map(review, given["units"]))}


def restate_all(given):
    """A writer's result that states each claim as it stands."""
    answered = {row["question"] for row in given["claims"]}
    return {
        "answer": [sentence(row["statement"], row["id"]) for row in given["claims"][:8]],
        "open": [
            {"question": row["id"], "why": "No source."} for row in given["questions"] if row["id"] not in answered
        ],
    }


USUAL = {
    "planner": lambda given: {"questions": [{"text": given["question"]}]},
    "challenger": lambda given: {
        "contrarian": [{"question": row["id"], "query": "fails"} for row in given["questions"]]
    },
    "verifier": affirm_all,
    "validator": affirm_all,
    "writer": restate_all,
    "author": write_up,
    "proofreader": prove_all,
}


class Lead:
    """lead = Lead(surefoot, "deep-research", "A question?"); lead.play({"draft": {"claims": [...]}})"""

    def __init__(self, surefoot, workflow, question, *flags):
        self.surefoot = surefoot
        self.last = json.loads(self("start", workflow, question, *flags, "--json").stdout)
        self.folder, self.plan = Path(self.last["run"]), self.last["text"]
        self.seen, self.read = {task["task"]: task for task in self.last["launch"]}, [self.plan]

    def __call__(self, *args, **options):
        return call(self.surefoot, *args, **options)

    def approve(self):
        return self._turn("approve")

    def next(self, *flags):
        return self._turn("next", *flags)

    def _turn(self, verb, *flags):
        done = self(verb, self.folder, *flags, "--json", code=None)
        assert done.stdout, done.stderr
        self.last = json.loads(done.stdout)
        self.read.append(self.last["text"])
        self.seen |= {task["task"]: task for task in self.last["launch"]}
        return self.last

    @property
    def launched(self):
        return [task["task"] for task in self.last["launch"]]

    def work(self, task, verb, *args, **options):
        return self(verb, "--task", self.seen[task]["handle"], *args, **options)

    def brief(self, task):
        return Path(self.seen[task]["brief"]).read_text(encoding="utf-8")

    def given(self, task):
        return task_data(self.brief(task))

    def submit(self, task, result):
        """An author may be given a draft as it stands, or claims from which to make one."""
        if isinstance(result, str):
            result = {"markdown": result}
        elif self.seen[task]["role"] in ("author", "finder") and "claims" in result:
            result = drafted(result["claims"])
        return json.loads(self.work(task, "submit", json.dumps(result), "--json", code=None).stdout)

    def play(self, script=None, until=None):
        """Run to the end, or until a task is launched. `script` maps a task or role to its result, to a function of
        the brief's data that gives it, or to None for a worker that dies; any other worker does the least it can."""
        script = USUAL | (script or {})
        if self.last["status"] == "awaiting-approval":
            self.approve()
        while self.last["status"] == "running" and until not in self.launched:
            lost = []
            for task in self.last["launch"]:
                result = script.get(task["task"], script.get(task["role"], {"outcome": "done"}))
                result = result(self.given(task["task"])) if callable(result) else result
                if result is None or not self.submit(task["task"], result)["accepted"]:
                    lost += ["--lost", task["task"]]
            self.next(*lost)
        return self

    @property
    def report(self):
        return Path(self.last["report"]).read_text(encoding="utf-8")

    @property
    def events(self):
        return [json.loads(line) for line in (self.folder / "journal.jsonl").read_bytes().splitlines()]

    @property
    def claims(self):
        return {row["id"]: row for row in json.loads((self.folder / "claims.json").read_bytes())["claims"]}

    @property
    def states(self):
        return {id: row["status"] for id, row in self.claims.items()}
