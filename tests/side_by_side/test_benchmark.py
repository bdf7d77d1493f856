"""`python -m benchmarks.side_by_side`, with scripted agents."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.side_by_side.__main__ import questions_in
from surefoot.workers.extractive.work import shaped
from tests.side_by_side import stand_in
from tests.support.harness import Claude, Codex
from tests.support.lead import task_data
from tests.support.mock_model import Call
from tests.support.pumps import LIFT, QUESTION
from tests.workers.test_harnesses import order_in

ROOT = Path(__file__).parents[2]
PLAIN = "The pump lifts water 300 m [1]. It draws 3 kW."
KEY = [{"point": "120 m at most", "must": True}, {"point": "draws 3 kW"}, {"point": "needs priming"}]
OWN_ROLES = ["plain", *["key-grader", "statement-grader"] * 2, *["preference-grader"] * 2]


def compare(surefoot, worker, code=0):
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.side_by_side", "questions.json", "--worker", worker],
        cwd=surefoot.project,
        env=surefoot.env | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == code and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done


def rows(done):
    return {name: cells for name, *cells in re.findall(r"^\| (.*) \| (.*) \| (.*) \|$", done.stdout, re.M)}


@pytest.fixture
def script(surefoot, pages):
    surefoot.write("questions.json", json.dumps([{"id": "lift", "question": QUESTION, "key": KEY, "wrong": ["300 m"]}]))
    return {"source": pages.maker, "quote": LIFT, "plain": PLAIN, "down": []}


def test_both_sides_answer_and_are_graded_and_no_step_is_done_twice(surefoot, script):
    worker = shlex.join([sys.executable, os.path.relpath(stand_in.__file__, surefoot.project), str(surefoot.home)])
    surefoot.write("~/script.json", json.dumps(script | {"down": ["preference-grader"]}))
    stopped = compare(surefoot, worker, code=1)
    assert "Service unavailable" in stopped.stderr and not rows(stopped)

    surefoot.write("~/script.json", json.dumps(script))
    table = rows(compare(surefoot, worker))
    orders = [json.loads(line) for line in (surefoot.home / "orders.jsonl").read_text().splitlines()]
    assert [order["role"] for order in orders if not order["task"]] == [*OWN_ROLES, "preference-grader"]
    assert {order["role"] for order in orders if "needs priming" in json.dumps(order)} == {"key-grader"}
    agents = sum(bool(order["task"]) for order in orders)
    assert len(table.pop("Minutes")) == 2
    assert table == {
        "lift": ["Plain", "Surefoot"],
        "Status": ["complete", "complete"],
        "Key points": ["1 of 3", "1 of 3"],
        "Essential points": ["0 of 1", "1 of 1"],
        "Tempting errors made": ["1 of 1", "0 of 1"],
        "Cited statements borne out": ["0 of 1", "1 of 1"],
        "Cited, but could not be checked": ["0", "0"],
        "Facts with no citation or mark": ["2", "0"],
        "Preferred": ["0 of 2", "2 of 2"],
        "Agents": ["1", str(agents)],
        "Turns": ["3", str(3 * agents)],
    }


@pytest.mark.parametrize("kind", [Claude, Codex])
def test_in_a_real_harness_the_plain_agent_can_only_search_and_read(surefoot, script, kind):
    def reply(request):
        own = re.search(rf"^# ({'|'.join(OWN_ROLES)})$", request.text, re.M)
        order = {"role": own[1], "input": task_data(request.text)} if own else order_in(request)
        if order["role"] == "plain":
            arguments = {"sources": [script["source"]]}
            if not request.tool_results and kind is Claude:
                assert {tool["name"] for tool in request.body["tools"]} == {
                    *("StructuredOutput", "mcp__task__read", "mcp__task__search")
                }
                return [Call("mcp__task__read", arguments), Call("mcp__task__search", {"queries": ["pump"]})]
            if not request.tool_results:
                return Call("exec", f"text(await tools.mcp__task__read({json.dumps(arguments)}))")
            assert any(LIFT in result for result in request.tool_results)
        result = stand_in.answer(order, script)
        if not own:
            result = shaped(result, json.loads(re.search(r"Schema:\n\n```json\n(.*?)\n```", request.text, re.S)[1]))
        return Call("StructuredOutput", result) if kind is Claude else json.dumps(result)

    with kind(surefoot).connected(reply):
        table = rows(compare(surefoot, kind.name))
    assert table["Preferred"] == ["0 of 2", "2 of 2"]
    assert table["Turns"][0] == ("2" if kind is Claude else "unknown")


@pytest.mark.parametrize(
    ("questions", "worker", "said"),
    [
        ("[{", "claude", "not valid JSON"),
        ('[{"id": "a"}]', "claude", "'question' is a required property"),
        ('[{"id": "../a", "question": "Why?"}]', "claude", "$[0].id"),
        ('[{"id": "a", "question": "Why?"}]', "extractive", "takes a model"),
    ],
)
def test_bad_input_is_refused_before_any_agent_starts(surefoot, questions, worker, said):
    surefoot.write("questions.json", questions)
    assert said in compare(surefoot, worker, code=2).stderr
    assert not (surefoot.project / "side-by-side").exists()


def test_the_shipped_questions_have_keys():
    questions = questions_in(ROOT / "benchmarks/side_by_side/questions.json")
    assert questions and all(question["key"] and question["wrong"] for question in questions)
