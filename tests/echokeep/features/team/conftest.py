from tests.support.team import cluster, database, machine  # noqa: F401
