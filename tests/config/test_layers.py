import tomllib

import pytest

from surefoot.config.layers import DEFAULTS_FILE
from surefoot.config.rules import TABLES

USER = "~/.config/surefoot/config.toml"
BMAD = "_bmad/custom/bmad-deep-recon.toml"
TEAM = ".surefoot/config.toml"
LAYERS = [USER, BMAD, "_bmad/custom/bmad-deep-recon.user.toml", TEAM, ".surefoot/config.user.toml"]


def test_every_key_has_a_default_and_a_rule():
    defaults = tomllib.loads(DEFAULTS_FILE.read_text(encoding="utf-8"))
    assert {table: set(keys) for table, keys in defaults.items()} == {name: set(TABLES[name]) for name in TABLES}


def test_last_layer_wins_and_lists_append_from_any_subfolder(surefoot):
    for name in LAYERS:
        surefoot.write(name, f'[workflow]\naudience = "{name}"\nbanned_sources = ["{name}", "spam.example"]\n')
    shown = surefoot.json("config", "show", cwd=surefoot.write("src/deep/file.py", "").parent)
    assert shown["workflow"]["audience"] == shown["origins"]["audience"] == LAYERS[-1]
    assert shown["workflow"]["banned_sources"] == [item for name in LAYERS for item in (name, "spam.example")]
    assert shown["item_origins"]["banned_sources"][::2] == LAYERS
    assert shown["origins"]["preset"] == "default"


def test_show_names_the_layer_of_each_value_and_is_toml(surefoot):
    surefoot.write(USER, '[workflow]\nbanned_sources = ["a.example"]\n')
    surefoot.write(TEAM, '[workflow]\npreset = "deep"\nbanned_sources = ["b.example"]\n')
    text = surefoot("config", "show").stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert {f'preset = "deep" # {TEAM}', f'"a.example", # {USER}', 'validation = "normal" # default'} <= set(lines)
    assert tomllib.loads(text)["workflow"]["banned_sources"] == ["a.example", "b.example"]
    assert surefoot.json("config", "show", "workflow.preset")["workflow"] == {"preset": "deep"}


def test_a_key_set_to_its_default_is_pinned(configure):
    config = configure('preset = "standard"')
    assert config.pinned("preset")
    assert not config.pinned("validation")


@pytest.mark.parametrize(
    ("below", "above", "merged"),
    [('"a"', '["b"]', ["b"]), ('["a"]', '"b"', "b"), ('["a"]', '["b"]', ["a", "b"]), ('["a"]', '""', "")],
)
def test_mismatched_types_replace(surefoot, configure, below, above, merged):
    surefoot.write(BMAD, f"[workflow]\non_complete = {below}")
    config = configure(f"on_complete = {above}")
    assert config.workflow["on_complete"] == merged
    assert config.texts("on_complete") == list(merged)


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ('preset = " Deep"', "deep"),
        ("red_team = true", "on"),
        ('max_depth = "3"', 3),
        ("subagents = 4", 4),
        ('banned_sources = ["\\u001b[32ma.example\\u001b[0m"]', ["a.example"]),
    ],
)
def test_values_as_people_type_them(configure, line, value):
    assert configure(line).workflow[line.split()[0]] == value


def test_all_faults_are_named_with_file_key_and_nearest(surefoot):
    surefoot.write(USER, '[workflow]\nvalidation = "hihg"\n')
    surefoot.write(TEAM, 'mode = "decision"\n[workflow]\npresett = "deep"\nmax_depth = 9\nfollow_links = "yes"\n')
    error = surefoot("config", "show", code=2).stderr
    assert f"{USER}: workflow.validation cannot be 'hihg'. Did you mean 'high'?" in error
    assert f"{TEAM}: 'presett' is not a setting. Did you mean 'preset'?" in error
    assert "mode belongs under [workflow]" in error
    assert "over the ceiling of 5" in error
    assert "follow_links must be true or false" in error


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[workflow]\npreset = deep", "line 2"),
        ("[workflow]\npreset = “deep”", "straight quotes"),
        ('[workflow]\nresearch_output_path = "docs\\out"', "forward slashes"),
        ("[workflow]\n[workflow]", "Keep one"),
        ("[[workflow]]", "must be one table"),
        ('[workflow.research_types]\ncode = "x"', "double brackets"),
        ('[[workflow.research_types]]\ncode = "x"\npack = ""\npreset = "deep"', "above the first research type"),
        ('[[workflow.research_types]]\ncode = "../x"\npack = ""', "needs a code"),
        ('[workflow]\nbanned_sources = "a.example"', "[brackets]"),
        ('[workflow]\nrun_folder_pattern = "{topic-slug}"', "Did you mean '{topic_slug}'?"),
        ('[workflow]\nresearch_output_path = "{project_root}/x"', "Did you mean '{project-root}'?"),
        ("[workflow]\nmax_depth = 0x" + "f" * 9000, "too many digits"),
        ('[workflow]\npreset =\u00a0"deep"', "no-break space"),
        ('[workflow]\nresearch_output_path = "docs\\research"', "forward slashes"),
        ('[workflow]\nplan_output_path = "docs\\notes"', "forward slashes"),
        ("".join(f"key{number} = 1\n" for number in range(50_000)), "and more"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_cause(surefoot, content, message):
    surefoot.write(TEAM, content)
    error = surefoot("config", "show", code=2).stderr
    assert message in error
    assert "config.toml" in error


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(surefoot, encoding):
    surefoot.write(TEAM, '[workflow]\r\naudience = "Geschäftsführung"\r\n'.encode(encoding))
    assert surefoot.json("config", "show")["workflow"]["audience"] == "Geschäftsführung"


def test_a_bmad_override_works_unchanged(surefoot):
    surefoot.write("docs/brand.md", "Navy and sand")
    surefoot.write(
        BMAD,
        """[workflow]
        persistent_facts = ["file:{project-root}/**/project-context.md", "file:{skill-root}/gone.md"]
        html_theme = "file:{project_knowledge}/brand.md"
        research_template = "assets/research.template.md"
        doc_standards = "skill:house-style"
        max_sources_per_round = 40
        future_key = 1
        [[workflow.research_types]]
        code = "market"
        name = "Our market"
        pack = "types/market.md"
        """,
    )
    shown = surefoot.json("config", "show")
    assert shown["workflow"]["max_sources_per_round"] == 25
    assert shown["workflow"]["doc_standards"] == ["skill:house-style"]
    assert len(shown["warnings"]) == 4
    assert all(word in " ".join(shown["warnings"]) for word in ("gone.md", "future_key", "ceiling", "brackets"))
    market = surefoot.json("packs", "list")[0]
    assert (market["name"], market["freshness"]["pricing"]) == ("Our market", 3)
