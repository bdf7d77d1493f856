"""Seeded damage to packets and manifests: no crash, and no silent pass."""

import copy
import json
import random
import shutil

import pytest

from surefoot.ops.verify import verify_folder
from surefoot.workflows.recon.packet import routing
from tests.recon import foreign
from tests.recon.subject import LIMIT, forge, put, without_journal

MANIFEST = "manifest.json"
ODD = [None, [], {}, [[]], "x", "\0", "\ud800", 0, -1, 10**30, 1e999, True, LIMIT, {"path": [], "digest": 1}]
# What the format leaves untyped. The rest of a dossier's lists is checked, as is everything else.
FREE = ("findings.", "allowedInputs.", "excludedInputs.", "contradictionDispositions.", "coverageDispositions.")


def packet_files(folder):
    return [*folder.glob("*.json"), *folder.glob("r*/**/*.json"), folder / "packet.md"]


@pytest.mark.parametrize("journal", [True, False])
def test_no_changed_byte_passes(good, tmp_path, journal):
    packet, chance = (
        (shutil.copytree if journal else without_journal)(good.thorough, tmp_path / "packet"),
        random.Random(4),
    )
    for path in sorted(packet_files(packet)):
        data = path.read_bytes()
        changed = [
            data.replace(b"\n", b"\r\n", 1),
            data.replace(b" ", b"\t", 1),
            data[:-1],
            b"\xef\xbb\xbf" + data,
            b"",
        ]
        for place in chance.sample(range(len(data)), 1 if journal else 4):
            changed.append(data[:place] + bytes([data[place] ^ 1 << chance.randrange(8)]) + data[place + 1 :])
        for other in changed:
            path.write_bytes(other)
            assert not verify_folder(packet).ok, path
        path.unlink()
        assert not verify_folder(packet).ok, path
        path.write_bytes(data)
    assert verify_folder(packet).ok


def places(value, path=""):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if "." not in str(key):
            yield f"{path}{key}", item
            if isinstance(item, dict | list):
                yield from places(item, f"{path}{key}.")


def mutation(file, chance):
    """A change to one place, and whether it leaves there a value of a type that the format forbids."""
    found = list(places(file))
    where, old = chance.choice(found)
    # A value from elsewhere in the file makes cycles, repeats and references to the wrong thing.
    alike = chance.choice([item for _, item in found if type(item) is type(old)])
    new = copy.deepcopy(chance.choice([chance.choice(ODD), alike, old * 50 if isinstance(old, list) else None]))
    may_vary = None in (old, new) or where.startswith(FREE) or where.endswith("achievedProfile")
    return put(where, new), type(new) is not type(old) and not may_vary and "unresolvedIssues." not in where


def fuzz(folder, chance, rounds):
    """Every digest is put right after each change, so that only the rules stand between it and a pass."""
    originals = {path: path.read_bytes() for path in sorted(packet_files(folder))}
    for _ in range(rounds):
        path = chance.choice([path for path in originals if path.suffix == ".json"] + [folder / MANIFEST] * 6)
        change, is_mistyped = mutation(json.loads(originals[path]), chance)
        forge(folder, path.relative_to(folder), change)
        assert not (verify_folder(folder).ok and is_mistyped), path.read_text()
        for other, data in originals.items():
            other.write_bytes(data)


def test_no_value_in_any_place_of_our_packet_crashes_or_passes_mistyped(packet):
    fuzz(packet, random.Random(7), 25)


@pytest.mark.parametrize("profile", ["quick", "standard"])
def test_nor_in_another_producers(tmp_path, profile):
    fuzz(foreign.Foreign(tmp_path, profile).folder, random.Random(8), 40)


def test_a_damaged_manifest_is_refused_or_can_be_previewed():
    chance = random.Random(9)
    for _ in range(500):
        manifest = copy.deepcopy(foreign.manifest("standard"))
        change, is_mistyped = mutation(manifest, chance)
        change(manifest)
        if not routing.check_proposal(manifest):
            assert not is_mistyped, manifest
            assert "Lanes: " in routing.proposal(routing.preview("standard", manifest["execution"]))
