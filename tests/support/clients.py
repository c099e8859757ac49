"""The makers' own clients, run headless in a sandbox against the scripted model. `scripts/install-clients` gets them.

client = ClaudeCode(sandbox)
model = client.run("Run the tests.", client.shell("make test"), "They pass.")
assert "make test" in model.told("Run the tests.")[-1]
"""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from tests.support import loopback
from tests.support.sandbox import PATIENT_HOOKS, REPOSITORY, skip_without, write
from tests.support.scripted_model import Call, ScriptedModel

_PACKAGES = REPOSITORY / ".cache" / "clients" / "node_modules"
_KEY = "not-a-real-key"
_PATIENCE_SECONDS = 120


class Client:
    """Making one leaves what a first start would, so that `setup` finds it."""

    name: str
    program: str  # a pattern under the installed packages
    folder: str  # its settings, under HOME
    transcript_pattern: str

    def __init__(self, sandbox):
        found = sorted(_PACKAGES.glob(self.program))
        if not found:
            skip_without(f"{self.name}, which scripts/install-clients installs")
        self.executable = str(found[0].resolve())
        self.sandbox, self.project, self.user = sandbox, sandbox.project, Path(sandbox.env["HOME"])
        self.settings = self.user / self.folder
        self.settings.mkdir(parents=True, exist_ok=True)
        self.output = ""

    def transcripts(self):
        return sorted(self.user.glob(self.transcript_pattern))

    def tool(self, name, **arguments):
        """A call of one of echokeep's MCP tools."""
        return Call(name, arguments)

    def run(self, prompt, *steps, others=None, resume=False, flags=(), env=None):
        """One headless run in which the model takes these steps. `others` has the scripts of subagents, by prompt."""
        scripts = {prompt: steps, **(others or {})}
        return self._run(scripts, lambda url: [self.executable, *self.arguments(url, prompt, list(flags), resume)], env)

    def _run(self, scripts, command, env):
        model = ScriptedModel(scripts)
        log, temporary = self.sandbox.root / "client.log", self.sandbox.root / "tmp"
        temporary.mkdir(exist_ok=True)
        # Nothing else of the developer's environment, where real keys and proxies are.
        bare = {"HOME": str(self.user), "PATH": self.sandbox.env["PATH"], "TMPDIR": str(temporary), "LANG": "C.UTF-8"}
        bare |= PATIENT_HOOKS
        with socket.create_server(("127.0.0.1", 0)) as port, log.open("wb") as output:
            url = f"http://127.0.0.1:{port.getsockname()[1]}"
            process, listener = loopback.start(
                command(url),
                port,
                cwd=self.project,
                env=bare | {"PWD": str(self.project), "SHELL": "/bin/bash"} | self.environment(url) | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                with model.serving(listener), suppress(subprocess.TimeoutExpired):
                    process.wait(_PATIENCE_SECONDS)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        self.output = log.read_text(errors="replace")
        assert process.wait() == 0 and model.told(next(iter(scripts))), self.output
        return model


class ClaudeCode(Client):
    name, program, folder = "Claude Code", "@anthropic-ai/claude-code-*/claude", ".claude"
    transcript_pattern = ".claude/projects/**/*.jsonl"

    def arguments(self, url, prompt, flags, resume):
        return ["-p", prompt, *["--continue"] * resume, *flags, "--allowedTools", "Bash,Edit,Write"]

    def environment(self, url):
        quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": _KEY, **quiet}

    def shell(self, command):
        return Call("Bash", {"command": command})

    def write(self, file, text):
        return Call("Write", {"file_path": str(self.project / file), "content": text})

    def read(self, file):
        return Call("Read", {"file_path": str(self.project / file)})

    def tool(self, name, **arguments):
        return Call(f"mcp__echokeep__{name}", arguments)

    def subagent(self, prompt, **more):
        arguments = {"description": "A part of the work", "prompt": prompt, "run_in_background": False}
        return [Call("Agent", arguments | more)]

    def run_team(self, prompt, *steps, others, mode, until):
        """Teammates need a terminal, so this runs in a tmux of its own until a file is there."""
        if not shutil.which("tmux"):
            skip_without("tmux")
        state = self.user / ".claude.json"
        answered = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [_KEY]},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        write(state, json.dumps(json.loads(state.read_text()) | answered))
        lead = shlex.join([self.executable, prompt, "--teammate-mode", mode, "--permission-mode", "acceptEdits"])
        # The socket's path is relative, since the whole of it may be too long for one.
        script = f"""
            tmux -S tmux new-session -d -x 200 -y 50 "$1"
            for _ in $(seq {_PATIENCE_SECONDS * 2}); do [ -e "$2" ] && break; sleep 0.2; done
            tmux -S tmux capture-pane -p; tmux -S tmux kill-server"""
        env = {"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1", "TERM": "xterm"}
        return self._run({prompt: steps, **others}, lambda url: ["sh", "-c", script, "sh", lead, str(until)], env)


class Codex(Client):
    name, program, folder = "Codex", "@openai/codex-*/vendor/*/bin/codex", ".codex"
    transcript_pattern = ".codex/sessions/**/rollout-*.jsonl"

    def arguments(self, url, prompt, flags, resume):
        provider = f'{{name = "scripted", base_url = "{url}/v1", env_key = "SCRIPTED_KEY", wire_api = "responses"}}'
        model = ["-c", f"model_providers.scripted={provider}", "-c", "model_provider=scripted"]
        # The flag stands for a person's visit to /hooks, which needs a terminal.
        how = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust", "-s", "workspace-write", *flags]
        return ["exec", *model, *how, *["resume", "--last"] * resume, prompt]

    def environment(self, url):
        return {"SCRIPTED_KEY": _KEY}

    def _script(self, tool, argument):
        """Its models call tools from JavaScript."""
        return Call("exec", f"text(await tools.{tool}({json.dumps(argument)}))")

    def tool(self, name, **arguments):
        return self._script(f"mcp__echokeep__{name}", arguments)

    def shell(self, command):
        return self._script("exec_command", {"cmd": command, "login": False})

    def write(self, file, text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        return self._script("apply_patch", f"*** Begin Patch\n*** Add File: {file}\n{lines}*** End Patch\n")

    def read(self, file):
        return self.shell(f"cat {file}")

    def subagent(self, prompt):
        spawn = Call("spawn_agent", {"task_name": "part", "message": prompt, "fork_turns": "none"})
        return [spawn, Call("wait_agent", {"timeout_ms": _PATIENCE_SECONDS * 1000})]


class GeminiCli(Client):
    name, program, folder = "Gemini CLI", "@google/gemini-cli/bundle/gemini.js", ".gemini"
    transcript_pattern = ".gemini/tmp/*/chats/**/*.jsonl"

    def __init__(self, sandbox):
        super().__init__(sandbox)
        chosen = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        write(self.settings / "settings.json", json.dumps(chosen))
        write(self.settings / "trustedFolders.json", json.dumps({str(self.project): "TRUST_FOLDER"}))

    def arguments(self, url, prompt, flags, resume):
        allowed = ["--allowed-tools", "run_shell_command,write_file,replace,invoke_agent"]
        return ["-m", "gemini-2.5-flash", *allowed, *["--resume", "latest"] * resume, *flags, "-p", prompt]

    def environment(self, url):
        return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": _KEY, "GEMINI_CLI_NO_RELAUNCH": "true"}

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def write(self, file, text):
        return Call("write_file", {"file_path": str(self.project / file), "content": text})

    def read(self, file):
        return Call("read_file", {"file_path": str(self.project / file)})

    def subagent(self, prompt):
        return [Call("invoke_agent", {"agent_name": "generalist", "prompt": prompt})]


class Opencode(Client):
    name, program, folder = "opencode", "opencode-*/bin/opencode", ".config/opencode"
    transcript_pattern = ".local/share/opencode/opencode.db"

    def arguments(self, url, prompt, flags, resume):
        return ["run", "-m", "scripted/model", *["--continue"] * resume, *flags, *prompt.split(" ")]

    def environment(self, url):
        options = {"baseURL": f"{url}/v1", "apiKey": _KEY}
        provider = {"npm": "@ai-sdk/anthropic", "options": options, "models": {"model": {}}}
        quiet = ("MODELS_FETCH", "DEFAULT_PLUGINS", "AUTOUPDATE", "LSP_DOWNLOAD")
        config = {"OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"scripted": provider}})}
        # It installs its plugin library at every start, and retries for a minute if there is no network.
        return config | {"npm_config_offline": "true"} | {f"OPENCODE_DISABLE_{what}": "1" for what in quiet}

    def shell(self, command):
        return Call("bash", {"command": command, "description": "A command"})

    def write(self, file, text):
        return Call("write", {"filePath": str(self.project / file), "content": text})

    def read(self, file):
        return Call("read", {"filePath": str(self.project / file)})

    def subagent(self, prompt):
        return [Call("task", {"description": "A part of the work", "prompt": prompt, "subagent_type": "general"})]


CLIENTS = (ClaudeCode, Codex, GeminiCli, Opencode)


def connect(client, *flags):
    """Start a daemon and run `setup`, which finds only the clients that were made in the sandbox."""
    sandbox = client.sandbox
    sandbox.start()
    programs = sandbox.root / "bin"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    sandbox.run("setup", "--yes", "--no-service", *flags, env={"PATH": str(programs)})
    # The daemon loads the shell's parser at its first command, which on a busy machine outlasts a hook's deadline.
    sandbox.ask("hook.event", event="pre-tool-use", project=client.project, client="none", command="true")
    return client
