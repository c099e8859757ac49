import pytest

from echokeep.base.errors import BadFile
from echokeep.base.files import read_text
from tests.support.sandbox import write


@pytest.mark.parametrize(
    ("setting", "fix"),
    [
        (None, "Shorten or split the file."),
        ("flame.report_bytes", "Shorten or split the file, or raise `flame.report_bytes` in config.toml."),
    ],
)
def test_a_large_files_fix_names_a_setting_only_if_one_would_help(tmp_path, setting, fix):
    with pytest.raises(BadFile) as refusal:
        read_text(write(tmp_path / "file", "12345"), limit=4, setting=setting)
    assert (refusal.value.code, refusal.value.fix) == ("FILE_TOO_LARGE", fix)
