import json
import subprocess
import sys

import pytest

from tests.support.sandbox import REPOSITORY


@pytest.mark.parametrize("fault", ["kills", "full-disk", "read-only", "locked-store", "overflow", "clock"])
def test_nothing_is_lost_or_doubled_and_the_daemon_recovers_unaided(fault):
    command = [sys.executable, "-m", "bench.faults", "--kills", "10", "--seed", "1", fault]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, timeout=600)
    if done.returncode == 3:
        # Containers commonly forbid mounts, and CI cannot install its way out of that.
        pytest.skip(json.loads(done.stdout)["reason"])
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["entries"] > 0
