import pytest

from echokeep.base.errors import EchokeepError
from echokeep.services.settings import defaults, load_settings
from tests.support.sandbox import write


def test_no_file_means_the_defaults(tmp_path):
    assert load_settings(tmp_path / "config.toml") == defaults()


def test_a_file_saved_on_windows_is_read(tmp_path):
    file = write(
        tmp_path / "config.toml", '\ufeff# Mine\r\n[logs]\r\nlevel = "DEBUG"\r\n[watch]\r\nquiet_seconds = 1\r\n'
    )
    settings = load_settings(file)
    assert (settings.logs.level, settings.watch.quiet_seconds) == ("debug", 1)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[queue]\natempts = 3", "unknown key `queue.atempts` (did you mean `queue.attempts`?)"),
        ("[Queue]\nattempts = 3", "unknown key `Queue` (did you mean `queue`?)"),
        ("[queue]\nattempts = 0", "`queue.attempts`: Input should be greater than 0"),
        ('[watch]\nevents = "no"', "`watch.events`: Input should be a valid boolean"),
        ("[queue\n", "line 1"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, text, named):
    with pytest.raises(EchokeepError) as raised:
        load_settings(write(tmp_path / "config.toml", text))
    assert named in raised.value.message
    assert raised.value.path == str(tmp_path / "config.toml")
