"""Whether one text repeats or reverses another. Pure: `statement` reads each, `signs` and `judgement` compare."""
