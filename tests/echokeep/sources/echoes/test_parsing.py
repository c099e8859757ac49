import pytest

from echokeep.sources.echoes.parsing import Terms, parse


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("## Notes — Second (2026-03-11) ✅", "text follows the date"),
        ("\x1b[1;32m## Notes — Second (2026-03-11)\x1b[0m", "colour codes"),
        ("## Notes — After the outage (2026-03-01) (2026-03-11)", None),
        ("## After the outage (2026-03-01) ✅\n- **date**: 2026-03-11", None),
    ],
)
def test_a_header_that_is_not_read_as_it_looks_is_named(header, cause):
    text = f"## Notes — First (2026-03-10)\n\nOne.\n\n{header}\n\nTwo.\n"
    problems = parse(text.encode(), Terms("reviewer", False, 65536), None).bookmark.problems
    assert [(line, code, message.startswith(cause)) for line, code, message in problems] == (
        [(5, "ENTRY_UNCLEAR", True)] if cause else []
    )
