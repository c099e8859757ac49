"""Where echokeep keeps its own files. Hooks import this, so it uses the standard library only."""

import os
import sys
from pathlib import Path
from typing import NamedTuple


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()


class Home(NamedTuple):
    config_dir: Path
    data_dir: Path
    log_dir: Path
    claude_dir: Path
    beetl_dir: Path

    @classmethod
    def from_environment(cls) -> "Home":
        if os.environ.get("ECHOKEEP_HOME"):
            config = data = _folder("ECHOKEEP_HOME", "")
            logs = data / "logs"
        elif sys.platform == "darwin":
            config = data = Path.home() / "Library/Application Support/echokeep"
            logs = Path.home() / "Library/Logs/echokeep"
        else:
            config = _folder("XDG_CONFIG_HOME", "~/.config") / "echokeep"
            data = _folder("XDG_DATA_HOME", "~/.local/share") / "echokeep"
            logs = _folder("XDG_STATE_HOME", "~/.local/state") / "echokeep"
        claude, beetl = _folder("CLAUDE_CONFIG_DIR", "~/.claude"), _folder("BEETL_HOME", "~/.beetl")
        return cls(config, data, logs, claude, beetl)

    @property
    def config(self) -> Path:
        return self.config_dir / "config.toml"

    @property
    def store(self) -> Path:
        return self.data_dir / "store.db"

    @property
    def socket(self) -> Path:
        return self.data_dir / "daemon.sock"

    @property
    def log(self) -> Path:
        return self.log_dir / "echokeep.log"

    @property
    def daemon_lock(self) -> Path:
        """Held for as long as a daemon runs."""
        return self.data_dir / "daemon.lock"

    @property
    def write_lock(self) -> Path:
        """Held by whichever process has the store open: the daemon, or a command in its absence."""
        return self.data_dir / "write.lock"

    @property
    def global_echoes(self) -> Path:
        return self.claude_dir / "echoes" / "global"

    def create(self) -> None:
        for folder in (self.config_dir, self.data_dir, self.log_dir):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if folder.stat().st_mode & 0o077:
                folder.chmod(0o700)
