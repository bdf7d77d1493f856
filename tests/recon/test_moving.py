"""The format's paths are absolute, and a run has to outlive them."""

import shutil

import pytest

from tests.recon.subject import NET, codes, commit


def move(surefoot, run, place):
    name = run.folder.relative_to(surefoot.project)
    surefoot.project = surefoot.project.rename(place)
    run.folder = surefoot.project / name


@pytest.mark.parametrize("output", ["research", ".", "src/evidence", "src"])
def test_a_packet_in_another_checkout_is_checked_against_that_one(recon, surefoot, tmp_path, output):
    run = recon("--output", output, "--profile", "quick").play()
    clone = shutil.copytree(surefoot.project, tmp_path / "clone")
    packet = clone / run.folder.relative_to(surefoot.project)
    surefoot.write("src/net.py", "")
    assert codes(surefoot, packet) == set()
    (clone / "src/net.py").unlink()
    surefoot.write("src/net.py", NET)
    assert codes(surefoot, packet) == {"SOURCE_DRIFT"}


def test_a_checkout_with_other_line_ends_has_not_drifted(recon, surefoot):
    run = recon("--profile", "quick").play()
    surefoot.write("src/net.py", NET.replace("\n", "\r\n"))
    assert codes(surefoot, run.folder) == set()


@pytest.mark.parametrize("in_git", [True, False])
def test_only_what_the_format_demands_names_a_folder_and_a_moved_run_renders_for_its_new_place(
    recon, surefoot, tmp_path, in_git
):
    if in_git:
        commit(surefoot.project)
    run = recon("--project", "src").play()
    assert "`src/net.py:1`" in run.report
    committed = (path for path in run.folder.rglob("*.*") if not {"cache", "tasks"} & set(path.parts))
    naming = [line for path in committed for line in path.read_text().splitlines() if tmp_path.name in line]
    assert {line.split('"')[1] for line in naming} == {"outputPath", "root" if in_git else "path"}
    before = run.states
    move(surefoot, run, tmp_path / "moved")
    run("render", run.folder)
    assert run.verified().states == before


def test_a_run_that_is_moved_half_way_goes_on(recon, surefoot, tmp_path):
    run = recon().play(until="compile")
    move(surefoot, run, tmp_path / "moved")
    run.next()
    assert run.play().verified().last["claims"] == {"verified": 2}
