import pytest

from echokeep.base.errors import EchokeepError
from echokeep.features.team.names import checked, from_remote, normalise_remote
from tests.support.sandbox import git


@pytest.mark.parametrize(
    "url",
    [
        "git@example.invalid:acme/shop.git",
        "example.invalid:/acme/shop",
        "ssh://git@example.invalid:2222/acme/shop.git/",
        "https://Example.Invalid/Acme/Shop",
        "https://user:pa/ss@w0rd@example.invalid/acme/shop.git?token=x",
        "git://example.invalid//acme/shop.git\n",
    ],
)
def test_every_spelling_of_a_remote_gives_one_name_without_credentials(url):
    assert normalise_remote(url) == checked(url) == "example.invalid/acme/shop"


@pytest.mark.parametrize(
    "url", ["/srv/shop.git", "../shop", "file:///srv/shop", "./a:b", "https://example.invalid/", ""]
)
def test_a_local_path_is_no_name(url):
    assert normalise_remote(url) is None


@pytest.mark.parametrize("name", ["", " ", "/home/x", "a\nb", "x" * 201, "a\0", "it's"])
def test_bad_names_are_refused(name):
    with pytest.raises(EchokeepError, match="not a name"):
        checked(name)


def test_projects_in_one_repository_have_different_names(project):
    git(project, "init", "-q")
    git(project, "remote", "add", "upstream", "git@example.invalid:acme/shop.git")
    (project / "api").mkdir()
    assert from_remote(project) == "example.invalid/acme/shop"
    assert from_remote(project / "api") == "example.invalid/acme/shop/api"
