from tests.echokeep.team.fixtures import cluster, database, machine  # noqa: F401
