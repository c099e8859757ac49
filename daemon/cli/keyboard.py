"""Answers from a terminal: a single key with no Enter, or a line."""

import os
import select
import sys
import termios
import tty

import typer


class Keyboard:
    """Keeps what was typed ahead, so that a key followed by Enter is one answer too."""

    def __init__(self) -> None:
        self._fd = sys.stdin.fileno()
        self._typed = ""
        self._enter_is_spare = False

    def _read(self) -> None:
        self._typed += os.read(self._fd, 4096).decode(errors="replace") or "\x04"

    def _await_key(self) -> None:
        if select.select([self._fd], [], [], 0)[0]:
            self._read()
            return
        settings = termios.tcgetattr(self._fd)
        try:
            tty.setcbreak(self._fd, termios.TCSANOW)
            self._read()
        finally:
            termios.tcsetattr(self._fd, termios.TCSANOW, settings)

    def key(self, prompt: str) -> str:
        """In lower case; empty for Enter."""
        print(f"{prompt}: ", end="", flush=True)
        while True:
            if not self._typed:
                self._await_key()
            line, enter, self._typed = self._typed.partition("\n")
            spare, self._enter_is_spare = self._enter_is_spare, not enter
            if line.startswith("\x04"):
                raise typer.Abort
            if line or not spare:
                key = line.strip().lower()[:1]
                print(key if key.isprintable() else "")
                return key

    def line(self, prompt: str) -> str:
        """Asks until it gets some text."""
        print(f"{prompt}: ", end="", flush=True)
        self._enter_is_spare = False
        while True:
            while "\n" not in self._typed:
                self._read()
                if "\x04" in self._typed:
                    raise typer.Abort
            line, _, self._typed = self._typed.partition("\n")
            if line.strip():
                return line.strip()
