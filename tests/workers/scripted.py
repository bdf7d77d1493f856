"""A command worker for tests and benchmarks: `python scripted.py FOLDER`.

FOLDER/script.json gives the `source` and `quote` to cite, the number of `questions`, the `seconds` that a task takes,
the `usage` to report, and for any task id the name of what each attempt does instead of answering. Every start is
noted in a file of its own.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

BEGAN = time.time()


def answer(order, script):
    given, asked = order["input"], order["questions"]
    if order["role"] == "planner":
        return {"questions": [{"text": f"Part {name}?"} for name in "WXYZ"[: script.get("questions", 1)]], "lanes": 4}
    if order["role"] == "author":
        quotes = [{"id": "q1", "source": script["source"], "quote": script["quote"]}]
        return {
            "markdown": "\n\n".join(f"On {q['text'][:-1]}: {script['quote']} [@q1]" for q in asked),
            "quotes": quotes,
        }
    if order["role"] in ("proofreader", "verifier"):
        quotes = [row["quote"] for row in given["passages"]] or [""]
        quote = script["quote"] if any(script["quote"] in text for text in quotes) else quotes[0]
        return {"reviews": [{"unit": row["id"], "verdict": "affirmed", "quote": quote} for row in given["units"]]}
    if order["role"] in ("researcher", "explorer"):
        evidence = [{"source": script["source"], "quote": script["quote"]}]
        claim = {"load_bearing": True, "evidence": evidence}
        rows = [{"id": q["id"], "question": q["id"], "statement": f"{q['text']} {script['quote']}"} for q in asked]
        return {"claims": [claim | row for row in rows]}
    if order["role"] == "writer":
        rows = [{"text": row["statement"], "claims": [row["id"]]} for row in given["claims"]]
        answered = {row["question"] for row in given["claims"]}
        left = [{"question": each["id"], "why": "Nothing came."} for each in asked if each["id"] not in answered]
        return {"answer": rows[:8], "open": left}
    if order["role"] == "challenger":
        return {"contrarian": [{"question": each["id"], "query": "doubts"} for each in asked]}
    return {"outcome": "done"}


def hang_with_children(folder):
    """One child in the group, and one that leaves it and its parent. None of the three heeds SIGTERM."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    for escapes in (False, True):
        if not os.fork():
            if escapes and (os.setsid() or os.fork()):
                os._exit(0)
            break
    with (folder / "pids").open("a") as pids:
        pids.write(f"{os.getpid()}\n")
    time.sleep(120)
    os._exit(0)


def before_answering(act, order, script, folder):
    if act == "hang":
        hang_with_children(folder)
    if act == "read-and-hang":
        subprocess.run(["surefoot", "read", script["source"]], check=True, stdout=subprocess.DEVNULL)
        time.sleep(120)
    while act == "flood":
        print("x" * 100_000)
    for _ in range({"chatter": 25, "chatter-for-ever": 1000}.get(act, 0)):
        print("thinking", file=sys.stderr, flush=True)
        time.sleep(0.2)
    while act == "wait" and not (folder / "go").exists():
        time.sleep(0.02)
    if act.startswith("exit:"):
        sys.exit(act.removeprefix("exit:"))
    time.sleep(max(script.get("seconds", 0) - (time.time() - BEGAN), 0))


def main(folder):
    order, script = json.load(sys.stdin), json.loads((folder / "script.json").read_text())
    acts = script.get(order["id"], [])
    act = acts[order["attempt"] - 1] if order["attempt"] <= len(acts) else ""
    note = folder / f"{order['id']}.{order['attempt']}.{os.getpid()}.draft"
    note.write_text(json.dumps(order | {"at": BEGAN}))
    note.rename(note.with_suffix(".start"))
    before_answering(act, order, script, folder)
    if act == "misquote":
        script["quote"] = "Words that are in no source."
    result = json.dumps(answer(order, script) | ({"usage": script["usage"]} if "usage" in script else {}))
    print(act.removeprefix("print:").replace("RESULT", result) if act.startswith("print:") else result, flush=True)
    if act == "then-crash":
        sys.exit("lost the connection")
    if act == "then-hang":
        time.sleep(120)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
