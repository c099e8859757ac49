"""A source is a kind of place that holds entries."""


class Source:
    kind: str
    shareable: bool
    injectable: bool
