"""Where echokeep keeps its own files. Hooks import this, so it uses the standard library only."""

from pathlib import Path
from typing import NamedTuple

from echokeep.base import folders


class Home(NamedTuple):
    config_dir: Path
    data_dir: Path
    log_dir: Path
    claude_dir: Path
    beetl_dir: Path

    @classmethod
    def from_environment(cls) -> "Home":
        claude = folders.from_variable("CLAUDE_CONFIG_DIR", "~/.claude")
        beetl = folders.from_variable("BEETL_HOME", "~/.beetl")
        return cls(*map(Path, (*folders.own(), claude, beetl)))

    @property
    def config(self) -> Path:
        return self.config_dir / "config.toml"

    @property
    def store(self) -> Path:
        return self.data_dir / "store.db"

    @property
    def socket(self) -> Path:
        return self.data_dir / folders.SOCKET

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
