"""A command worker for the side-by-side benchmark: `python stand_in.py FOLDER`. It grades by matching words.

FOLDER/script.json has the `source` and `quote` that Surefoot's author cites, the `plain` report, and the roles that
are `down`. Each order is noted in FOLDER/orders.jsonl.
"""

import json
import runpy
import sys
from pathlib import Path

scripted = runpy.run_path(str(Path(__file__).parents[1] / "workers/scripted.py"))


def answer(order, script):
    given = order["input"]
    if order["role"] == "plain":
        return {"markdown": script["plain"]}
    if order["role"] == "key-grader":
        return {name: words in given["report"] for name, words in given["key"].items()}
    if order["role"] == "statement-grader":
        verdicts = ["borne-out"] if script["quote"] in given["report"] else ["not-borne-out", "uncited", "uncited"]
        return {"statements": [{"statement": "It lifts.", "verdict": verdict} for verdict in verdicts]}
    if order["role"] == "preference-grader":
        return {"why": "It is right.", "better": "A" if script["quote"] in given["A"] else "B"}
    return scripted["answer"](order, script)


if __name__ == "__main__":
    folder, order = Path(sys.argv[1]), json.load(sys.stdin)
    script = json.loads((folder / "script.json").read_text())
    with (folder / "orders.jsonl").open("a") as log:
        log.write(json.dumps(order) + "\n")
    if order["role"] in script["down"]:
        sys.exit("Service unavailable")
    print(json.dumps(answer(order, script) | {"usage": {"turns": 3}}))
