"""Runs the real Claude Code and Codex against a scripted model, in the `surefoot` fixture's project and home.

    claude = Claude(surefoot)
    session = claude.run("/research Where?", play(claude.shell("surefoot status"), "The answer."))

    with Codex(surefoot).connected(script) as model:
        surefoot("run", "research", "Where?", "--worker", "codex", "--yes")

The binaries come only from the folder that SUREFOOT_TEST_HARNESSES names; without it the test skips. They get none
of this machine's variables, a dummy key, and a proxy that refuses everything but loopback.
"""

import json
import os
import re
import select
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pytest

from tests.support.mock_model import Call, MockModel, Request, play

# Not every client reads a CIDR range, so the hosts of the `site` fixture are also named one by one.
LOOPBACK = ",".join(["localhost", "127.0.0.0/8", *(f"127.0.0.{host}" for host in range(1, 33))])

# A terminal's spaces may be moves of the cursor, so its text is compared without them.
NOT_TEXT = re.compile(r"\x1b\[[0-9;?<>]*[a-zA-Z]|\s")
UP, ENTER = b"\x1b[A", b"\r"
# The words that show each dialog, and the keys that say yes to it.
DIALOGS = {
    "server": ("NewMCPserverfound", [UP, UP, ENTER]),
    "plan": ("Decline", [ENTER]),
    "permission": ("Doyouwantto", [ENTER]),
}


@dataclass(frozen=True)
class Session:
    answer: str
    denied: list  # The tool calls that the harness refused.
    requests: list[Request]

    @property
    def lead(self):
        """The main conversation's last request, which holds all of it."""
        return [request for request in self.requests if not request.is_child][-1]

    @property
    def workers(self):
        return [request for request in self.requests if request.is_child]


class Harness:
    name: str

    def __init__(self, surefoot, trusted=True):
        """`trusted` is the answer to the harness's question on first opening a project."""
        folder = os.environ.get("SUREFOOT_TEST_HARNESSES")
        if not folder:
            pytest.skip("set SUREFOOT_TEST_HARNESSES to the node_modules/.bin that holds claude and codex")
        self.surefoot, self.trusted = surefoot, trusted
        self.program = Path(folder).resolve() / self.name
        if isinstance(self, Listed) and not self.program.exists():
            pytest.skip(f"SUREFOOT_TEST_HARNESSES has no {self.name}")
        assert self.program.exists(), f"SUREFOOT_TEST_HARNESSES has no {self.name}"

    @contextmanager
    def connected(self, script):
        """Inside, the fixture's environment has this harness on its PATH, talking to the script."""
        before = self.surefoot.env
        with MockModel(script) as model, _closed_port() as port:
            self.surefoot.env = before | self._isolation(port) | self._configure(model.url)
            try:
                yield model
            finally:
                self.surefoot.env = before

    def run(self, prompt, script=None, *flags, timeout=120):
        """One headless session, which must exit with 0."""
        with self.connected(script or play()) as model:
            done = subprocess.run(
                [self.program, *self._arguments(prompt, flags)],
                cwd=self.surefoot.project,
                env=self.surefoot.env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                timeout=timeout,
            )
        assert done.returncode == 0, done.stdout + done.stderr
        return self._session(done.stdout, model.requests)

    def _isolation(self, port):
        for program in (self.program, Path(shutil.which("node"))):
            if not (link := self.surefoot.bin / program.name).exists():
                link.symlink_to(program)
        proxy = f"http://127.0.0.1:{port}"
        proxies = {"http_proxy": proxy, "https_proxy": proxy, "all_proxy": proxy, "no_proxy": LOOPBACK}
        path = os.pathsep.join([str(self.surefoot.bin), os.defpath])
        return {"PATH": path} | proxies | {name.upper(): value for name, value in proxies.items()}


def _press(keyboard, keys):
    for key in keys:
        time.sleep(1.5)  # A dialog that has just opened ignores keys.
        while select.select([keyboard], [], [], 0)[0]:
            os.read(keyboard, 65536)
        os.write(keyboard, key)


@contextmanager
def _closed_port():
    """Bound but not listening: connections are refused, and nobody else can take the port meanwhile."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


class Claude(Harness):
    name = "claude"
    forks = False  # Every subagent goes to the background, as in an interactive session.

    def invoke(self, skill, request=""):
        return f"/{skill} {request}".strip()

    def shell(self, command):
        return Call("Bash", {"command": command})

    def tool(self, name, /, **arguments):
        return Call(f"mcp__surefoot__{name}", arguments)

    def spawn(self, agent, message):
        arguments = {"description": "Do one task", "prompt": message, "subagent_type": agent}
        return Call("Agent", arguments if self.forks else arguments | {"run_in_background": False})

    def is_waiting(self, request):
        """Whether the workers that were just launched still run."""
        return self.forks

    def wait(self):
        """Ends the turn. A worker's notice begins the next."""
        return "Waiting."

    def is_conversation(self, request):
        """An interactive session also asks for titles and suggestions."""
        return bool(request.body.get("tools")) and "[SUGGESTION MODE" not in request.text

    def interact(self, prompt, script, until, timeout=180):
        """A session in a terminal, in which every prompt gets a yes. Returns which there were."""
        seen = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy"], "rejected": []}}
        self.surefoot.write("~/.claude.json", json.dumps(seen))
        keyboard, terminal = os.openpty()
        prompts, screen, shown, deadline = [], "", "", time.monotonic() + timeout
        with self.connected(script):
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
            env = self.surefoot.env | {"TERM": "xterm", "COLUMNS": "160", "LINES": "100"}
            command = [self.program, "--permission-mode", "default", prompt]
            session = subprocess.Popen(command, cwd=self.surefoot.project, env=env, start_new_session=True, **streams)
            try:
                while until not in shown:
                    assert time.monotonic() < deadline and session.poll() is None, (prompts, shown[-1500:])
                    if select.select([keyboard], [], [], 1)[0]:
                        screen += os.read(keyboard, 65536).decode(errors="replace")
                        shown = NOT_TEXT.sub("", screen)
                    for name, (words, keys) in DIALOGS.items():
                        if words in shown:
                            _press(keyboard, keys)
                            prompts.append(name)
                            screen = shown = ""
            finally:
                session.terminate()
                session.wait()
                os.close(keyboard)
                os.close(terminal)
        return prompts

    def _configure(self, url):
        projects = {str(self.surefoot.project.resolve()): {"hasTrustDialogAccepted": self.trusted}}
        path = self.surefoot.home / ".claude.json"  # It holds the user's MCP servers too.
        path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | {"projects": projects}))
        scratch = self.surefoot.home.parent / "claude-tmp"
        scratch.mkdir(exist_ok=True)
        quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
        return dict.fromkeys(quiet, "1") | {
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": url,
            "CLAUDE_CODE_MAX_RETRIES": "0",
            # The script answers sooner than a server can start.
            "MCP_CONNECTION_NONBLOCKING": "0",
            "MCP_CONNECT_TIMEOUT_MS": "60000",
            **({"CLAUDE_CODE_FORK_SUBAGENT": "1"} if self.forks else {}),
            "CLAUDE_CODE_TMPDIR": str(scratch),
        }

    def _arguments(self, prompt, flags):
        return ["-p", prompt, "--output-format", "json", *flags]

    def _session(self, stdout, requests):
        result = json.loads(stdout)
        return Session(result["result"], result["permission_denials"], requests)


CODEX_CONFIG = """\
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""


class Codex(Harness):
    name = "codex"

    def invoke(self, skill, request=""):
        return f"${skill} {request}".strip()

    def shell(self, command):
        # The default model reaches the shell only through JavaScript. A login shell would reset PATH.
        arguments = json.dumps({"cmd": command, "login": False, "yield_time_ms": 30_000})
        return Call("exec", f"text((await tools.exec_command({arguments})).output)")

    def tool(self, name, /, **arguments):
        call = f"await tools.mcp__surefoot__{name}({json.dumps(arguments)})"
        return Call("exec", f'// @exec: {{"yield_time_ms": 60000}}\ntext(({call}).content[0].text)')

    def spawn(self, agent, message, task_name=None):
        """Returns at once: follow it with `wait()`."""
        task_name = task_name or f"worker_{uuid4().hex}"
        arguments = {"task_name": task_name, "message": message, "agent_type": agent.replace("-", "_")}
        return Call("spawn_agent", arguments | {"fork_turns": "none"}, "collaboration")

    def is_waiting(self, request):
        return True

    def is_conversation(self, request):
        return True

    def wait(self):
        """Returns when the first child finishes."""
        return Call("wait_agent", {"timeout_ms": 60_000}, "collaboration")

    def _configure(self, url):
        path = self.surefoot.home / ".codex/config.toml"
        _, header, server = (path.read_text() if path.exists() else "").partition("[mcp_servers.surefoot]")
        self.surefoot.write("~/.codex/config.toml", CODEX_CONFIG.format(url=url) + header + server)
        return {"MOCK_KEY": "dummy"}

    def _arguments(self, prompt, flags):
        return ["exec", "--json", "--skip-git-repo-check", *(["--trust"] if self.trusted else []), *flags, prompt]

    def _session(self, stdout, requests):
        items = [event["item"] for event in map(json.loads, stdout.splitlines()) if event["type"] == "item.completed"]
        messages = [item["text"] for item in items if item["type"] == "agent_message"]
        # Codex refuses nothing up front: a command that no rule allows fails inside the sandbox.
        outputs = {output for request in requests for output in request.tool_results}
        denied = [out for out in outputs if "Operation not permitted" in out or "Read-only file system" in out]
        return Session(messages[-1], denied, requests)


class Listed(Harness):
    """A harness that is only asked what it has found."""

    def command(self, *args):
        with self.connected(play()), tempfile.TemporaryFile("w+", encoding="utf-8") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            subprocess.run(
                [self.program, *args], cwd=self.surefoot.project, env=self.surefoot.env, timeout=120, **streams
            )
            output.seek(0)
            return output.read()


class Gemini(Listed):
    name = "gemini"

    def _configure(self, url):
        return {"GEMINI_API_KEY": "dummy", "GEMINI_CLI_TRUST_WORKSPACE": "true"}


class Opencode(Listed):
    name = "opencode"

    def _configure(self, url):
        return {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1"}
