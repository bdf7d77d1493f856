"""A draft as units, and patches to it."""

import random
from dataclasses import replace

import pytest

from surefoot.prose.drafts import inline
from surefoot.prose.drafts.patches import patched
from surefoot.prose.drafts.units import compose, parse, settings, statement, without

DRAFT = """# Pumps

It lifts 120 m [@s1.2]. It draws 3 kW [@s1.3].

## Steps

1. Shut the main valve first. Then wait a minute [@s1.4].

   ```sh
   # close it
   valve --shut
   ```

2. Drain the housing.
   - Use the lower plug.

| Pump | Lift |
|---|---|
| A | 120 m [@s1.2] |
| B | `a \\| b` [@s2.2] |"""


def numbered(markdown=DRAFT):
    return [replace(unit, id=f"d.{number}") for number, unit in enumerate(parse(markdown), 1)]


def test_a_draft_is_set_out_again_as_it_was_written():
    assert compose(parse(DRAFT)) == DRAFT


@pytest.mark.parametrize(
    "parts",
    [
        ["It needs version 3.25.0, e.g. for windows [@s1.2].", "Nothing else does."],
        ["It stops at the limit. [@s1.2; @s1.3]", "`os.environ` is read once."],
        ["Call `a. B` first (it may fail. Often).", "Then go on."],
        ["**No. Never do that.** It breaks all.", "So stop now."],
        ["**No.** It breaks the index [@s1.2].", "It says “Stop. Now” there."],
        ["The manual gives no default. Test it on a copy [@open]."],
        ["泵最高扬程为120米。", "功率为3千瓦。"],
        ["The limit is fixed in the code.", "max_rows is not read at all."],
    ],
)
def test_sentences_end_where_a_reader_would_say(parts):
    assert inline.sentences(" ".join(parts)) == parts


def test_a_row_is_read_with_its_columns_and_a_long_one_cell_by_cell():
    long = "word " * 60
    units = parse(
        f"| Pump | Lift | Power |\n|---|---|---|\n| A | high | low [@a.1] |\n| B | {long}[@a.2] | 3 kW [@a.3] |"
    )
    said = [statement(unit, setting) for unit, setting in zip(units, settings(units), strict=True)]
    assert (said[1], said[3], len(said)) == ("Pump: A; Lift: high; Power: low", "B; Power: 3 kW", 4)


@pytest.mark.parametrize(
    ("patch", "before", "after"),
    [
        ("@@ d.2\nIt lifts 90 m.", "It lifts 120 m [@s1.2].", "It lifts 90 m."),
        ("@@ d.2\n", "It lifts 120 m [@s1.2]. ", ""),
        ("@@ after d.2\nIt is very quiet.", "[@s1.2]. It draws", "[@s1.2]. It is very quiet. It draws"),
        ("@@ d.5\n", "1. Shut the main valve first. Then", "1. Then"),
        ("@@ after d.5\n1. Lock it.", "2. Drain", "2. Lock it.\n3. Drain"),
        ("@@ d.9\nUse either plug.\n- Keep it.", "the lower plug.", "either plug.\n   - Keep it."),
        ("@@ d.9\nUse either:\n- The lower.", "the lower plug.", "either:\n     - The lower."),
        ("@@ d.7\n```sh\nvalve -s\n```", "# close it\n   valve --shut", "valve -s"),
        ("@@ after d.11\n| C | 5 m |", "[@s1.2] |\n", "[@s1.2] |\n| C | 5 m |\n"),
        ("@@ d.11\nA | 90 m", "| 120 m [@s1.2] |", "| 90 m |"),
        ("@@ after d.2\n## Limits\n\nNone.", "## Steps", "## Limits\n\nNone.\n\n## Steps"),
        ("@@ top\nFirst.\n@@ top\n\n## Second", "# Pumps", "First.\n\n## Second\n\n# Pumps"),
    ],
)
def test_a_patch_changes_what_it_names_and_nothing_else(patch, before, after):
    units, unknown = patched(numbered(), patch)
    assert (compose(units), unknown) == (DRAFT.replace(before, after), [])


def test_a_patch_names_the_ids_that_the_draft_lacks():
    assert patched(numbered(), "@@ d.99\nText.") == (numbered(), ["d.99"])


def test_whatever_is_dropped_or_patched_the_rest_keeps_its_words():
    rng, units = random.Random(3), numbered()
    texts = ["", "New one here.", "- item", "1. step", "| x | y |", "## Head", "```\ncode\n```", "> quoted", "x | y"]
    for _ in range(400):
        gone = {unit.id for unit in units if unit.kind != "columns" and rng.random() < 0.3}
        kept = without(units, lambda unit, gone=gone: unit.id in gone)
        assert [unit.text for unit in parse(compose(kept))] == [unit.text for unit in kept]
        edits = [f"@@ {rng.choice(['', 'after '])}{name}\n{rng.choice(texts)}" for name in sorted(gone)]
        written = compose(patched(units, "\n".join(edits))[0])
        assert all(line in written for unit in kept for line in unit.text.split("\n"))


@pytest.mark.parametrize(
    ("new", "left"), [("drain it first.", "**Undo:** drain it first."), ("Drain it.", "Drain it.")]
)
def test_a_patch_that_goes_on_from_a_label_keeps_it(new, left):
    assert compose(patched(numbered("**Undo:** open the valve."), f"@@ d.1\n{new}")[0]) == left
