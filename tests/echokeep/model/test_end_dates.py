from datetime import date

import pytest

from echokeep.model.end_dates import end_date


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("Merge freeze until 2026-12-20", "2026-12-20"),
        ("MERGE FREEZE UNTIL 2026‑12‑20.", "2026-12-20"),
        ("No deploys until **December 20th, 2026**, please.", "2026-12-20"),
        ("The discount is valid through Sunday, 20 Dec 2026.", "2026-12-20"),
        ("The token expires on 20.12.2026.", "2026-12-20"),
        ("Do not merge until Dec 20.", "2026-12-20"),
        ("Do not merge until January 5.", "2027-01-05"),
        ("Frozen until the end of March 2027.", "2027-03-31"),
        ("Frozen until 03/04/2027.", "2027-04-03"),
        ("The API is frozen until 2026-12-01 and the schema until 2027-02-01.", "2027-02-01"),
        ("Until 2025-03-01 we used Jenkins.", None),
        ("The job was broken until 2026-11-02.", None),
        ("Pin it until 2026-12-20, then use version 5.", None),
        ("Retry until 3 attempts have failed.", None),
        ("Wait until CI is green. Added 2026-01-01.", None),
        ("Frozen until 2026-02-30.", None),
        ("Pools are small. " * 30 + "The trial lasts until 2026-01-01.", None),
    ],
)
def test_end_dates_as_people_write_them(text, end):
    assert end_date("Note", text, [], date(2026, 12, 10)) == end


def test_a_stated_date_goes_before_the_text():
    assert end_date("", "Frozen until 2026-12-20", ["until:2027-01-09"], date(2026, 12, 10)) == "2027-01-09"
