"""The `echokeep` executable: fixes the import path and starts hooks and MCP before anything heavy."""

import os
import sys


def main() -> None:
    # `jobs` and `daemon` are common names: a project's own, on PYTHONPATH, must not stand in for ours.
    ours = os.path.dirname(os.path.abspath(__file__))
    foreign = {os.path.abspath(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)}
    foreign.discard(ours)
    sys.path.sort(key=lambda entry: os.path.abspath(entry) in foreign)

    if sys.argv[1:2] == ["hook"] and sys.argv[2:] != ["--help"]:
        from daemon.hooks.main import run_hook

        # It has flushed what it printed, and Python's own winding down would be a tenth of its time.
        os._exit(run_hook(sys.argv[2:]))

    if sys.argv[1:2] == ["mcp"]:
        from daemon.mcp.relay import serve_if_plain

        if serve_if_plain(sys.argv[2:]):
            return

    import gc

    # What is imported lives to the end, so looking for garbage in it, now and at exit, only costs time.
    gc.set_threshold(100_000)
    from daemon.cli.main import run_cli

    code = run_cli(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    main()
