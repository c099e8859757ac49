import psutil
import pytest

from daemon import batches
from echokeep.sources.echoes import indexing
from echokeep.sources.echoes.parsing import Terms, parse
from echokeep.sources.echoes.read_ahead import ReadAhead
from tests.support.sandbox import echoes, entry, wait_until, write

TERMS = Terms("reviewer", False, 65536)
ODD = entry("Odd", "café <private>hidden</private> password = hunter2hunter2", date="03/04/2026", tags="a, b")


def large(name):
    return "".join(entry(f"{name} {number}", f"{name} {number} " * 30) for number in range(2000)) + ODD


@pytest.fixture
def file(app, project):
    path = write(echoes(project), large("walrus"))
    app.shared(ReadAhead).start({str(path): TERMS}, limit=2**26)
    return path


def children():
    return [child for child in psutil.Process().children() if "echokeep.sources.echoes.read_ahead" in child.cmdline()]


def test_the_answer_is_what_parsing_here_gives_and_is_given_once(app, file):
    data = file.read_bytes()
    assert app.shared(ReadAhead).take(str(file), data, TERMS) == parse(data, TERMS, None)
    assert app.shared(ReadAhead).take(str(file), data, TERMS) is None


@pytest.mark.parametrize(
    ("old", "new", "terms"),
    [(b"Odd", b"Odder", TERMS), (b"", b"", TERMS._replace(entry_bytes=100)), (b"walrus", b"WALRUS", TERMS)],
)
def test_there_is_no_answer_for_other_bytes_or_terms(app, file, old, new, terms):
    assert app.shared(ReadAhead).take(str(file), file.read_bytes().replace(old, new), terms) is None
    assert not children()


def test_a_process_that_was_killed_is_no_answer(app, file):
    wait_until(children)[0].kill()
    assert app.shared(ReadAhead).take(str(file), file.read_bytes(), TERMS) is None


def test_a_first_index_parses_only_its_first_large_file_itself(app, call, project, monkeypatch):
    parsed = []
    monkeypatch.setattr(indexing, "parse", lambda *given: parsed.append(given[1].role) or parse(*given))
    monkeypatch.setattr(batches, "_MOST_BYTES", 2**20)
    for role in ("one", "two", "three"):
        write(echoes(project, role), large(role))

    assert call("project.add", paths=[project])["projects"][0]["entries"] == 3 * 2001

    assert len(parsed) == 1
    secrets = [finding for finding in call("doctor")["findings"] if finding["code"] == "SECRET_IN_FILE"]
    assert len({finding["path"] for finding in secrets}) == 3
    assert not children()
