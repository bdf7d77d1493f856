"""Answer each question with a plain agent and with Surefoot, have both graded, and print the table."""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path

from jsonschema import Draft202012Validator

from benchmarks.side_by_side.trial import SIDES, Trial, worker_for
from surefoot.config.load import load
from surefoot.engine import captures
from surefoot.engine.schemas import conform, flag, many, record, text
from surefoot.errors import InputError
from surefoot.files import read_json
from surefoot.model import Json
from surefoot.sources.search import blind_note, provider

QUESTION = record(
    id=text() | {"pattern": r"^[\w-]{1,80}$"},
    question=text(),
    key=many(record(point=text(), must=flag())),
    wrong=many(text()),
)
QUESTIONS = many(QUESTION) | {"minItems": 1}


def questions_in(path: Path) -> list[Json]:
    questions: list[Json] = conform(read_json(path), QUESTIONS)
    faults = [
        f"{each.json_path}: {each.message[-120:]}" for each in Draft202012Validator(QUESTIONS).iter_errors(questions)
    ]
    if faults:
        raise InputError(f"{path}: {'; '.join(faults[:5])}. benchmarks/side_by_side/README.md has the format.")
    return questions


def cells(question: Json, side: Json) -> dict[str, str]:
    learnt = [side["key"][f"point_{n}"] for n, _ in enumerate(question["key"], 1)]
    musts = [found for found, row in zip(learnt, question["key"], strict=True) if row["must"]]
    errors = [side["key"][f"wrong_{n}"] for n, _ in enumerate(question["wrong"], 1)]
    verdicts = Counter(row["verdict"] for row in side["statements"])
    return {
        "Status": side["status"],
        "Key points": f"{sum(learnt)} of {len(learnt)}",
        "Essential points": f"{sum(musts)} of {len(musts)}",
        "Tempting errors made": f"{sum(errors)} of {len(errors)}",
        "Cited statements borne out": f"{verdicts['borne-out']} of {verdicts['borne-out'] + verdicts['not-borne-out']}",
        "Cited, but could not be checked": str(verdicts["could-not-check"]),
        "Facts with no citation or mark": str(verdicts["uncited"]),
        "Preferred": f"{side['votes']} of 2",
        "Agents": str(side["agents"]),
        "Turns": "unknown" if side["turns"] is None else str(side["turns"]),
        "Minutes": f"{side['minutes']:.1f}",
    }


def table(question: Json, results: dict[str, Json]) -> str:
    plain, ours = (cells(question, results[side]) for side in SIDES)
    rows = [f"| {name} | {plain[name]} | {ours[name]} |" for name in plain]
    return "\n".join([f"| {question['id']} | Plain | Surefoot |", "|---|---|---|", *rows, ""])


def compare(args: argparse.Namespace) -> int:
    questions, worker, network = questions_in(args.questions), worker_for(args.worker), captures.network()
    if note := blind_note(network, worker.kind, os.environ):
        raise InputError(note)
    if not args.model and load(Path.home()).texts("subagent_models"):
        raise InputError("Your config sets subagent_models, which only Surefoot's side would follow. Give --model.")
    settings = {name: value for name in ("model", "effort") if (value := getattr(args, name))}
    finished = 0
    for question in questions:
        trial = Trial(question, worker, settings, not provider(network), args.out.absolute())
        try:
            print(table(question, trial.results()), flush=True)
            finished += 1
        except InputError as error:
            print(f"{question['id']} is unfinished. {error} The same command goes on from there.", file=sys.stderr)
    print(f"{finished} of {len(questions)} questions graded, by a model. The reports and grades are in {args.out}.")
    return int(finished < len(questions))


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.side_by_side", description=__doc__)
    parser.add_argument("questions", nargs="?", type=Path, default=Path(__file__).with_name("questions.json"))
    parser.add_argument("--worker", required=True, help="claude, codex or a command line, as for `surefoot run`")
    parser.add_argument("--model", help="for every agent, as the harness names it")
    parser.add_argument("--effort", help="for every agent, as the harness names it")
    parser.add_argument("--out", type=Path, default=Path("side-by-side"), help="default: side-by-side")
    try:
        return compare(parser.parse_args())
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
