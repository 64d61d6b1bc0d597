import pytest

from governance import projects
from governance.models import Project
from governance.repository import find_repository
from tests.support import call, git, make_repository, person


@pytest.fixture
def slug_of(agent):
    def slug(folder):
        repository = find_repository(folder)
        return projects.identify(agent, remote=repository.remote, folder=repository.folder)

    return slug


@pytest.mark.parametrize("remote", ["", "git@example.org:{}/api.git"])
def test_worktrees_and_subfolders_are_one_project_and_a_namesake_is_another(tmp_path, slug_of, remote):
    ours = make_repository(tmp_path / "a" / "api", remote.format("a"))
    git(ours, "worktree", "add", tmp_path / "feature")
    (ours / "web").mkdir()
    theirs = make_repository(tmp_path / "b" / "api", remote.format("b"))

    assert [slug_of(it) for it in (ours, tmp_path / "feature", ours / "web", theirs)] == ["api"] * 3 + [
        "b-api"
    ]


@pytest.mark.parametrize(
    "remote",
    [
        "git@example.org:Team/Shop.git",
        "https://example.org/team/shop/",
        "https://bot:" + "hunter2@example.org/team/shop.git",
        "ssh://git@example.org:2222/team/shop",
    ],
)
def test_each_spelling_of_a_remote_is_one_identity(tmp_path, remote):
    assert find_repository(make_repository(tmp_path / "clone", remote)).remote == "example.org/team/shop"


def test_a_repository_keeps_its_project_when_it_gains_a_remote(tmp_path, slug_of):
    folder = make_repository(tmp_path / "My Shop")
    assert slug_of(folder) == "my-shop"
    git(folder, "remote", "add", "origin", "git@example.org:team/shop.git")
    assert slug_of(folder) == "my-shop"


def test_a_plain_folder_is_no_repository(tmp_path):
    assert find_repository(tmp_path) is None


def test_a_repository_cannot_take_the_project_of_another_remote(agent):
    ours = "example.org/team/shop"
    assert call(agent, "identify_project", remote=ours) == {"project": "shop"}
    assert call(agent, "identify_project", remote="example.org/x/blog", folder=ours) == {"project": "blog"}
    assert call(agent, "identify_project", remote=ours) == {"project": "shop"}


def test_a_project_beyond_reach_is_identified_as_an_unknown_one_is(agent, shop_agent):
    call(agent, "identify_project", remote="example.org/team/blog")
    for remote in "example.org/team/blog", "example.org/other/blog", "example.org/team/wiki":
        assert call(shop_agent, "identify_project", remote=remote) == {"project": ""}


def test_on_a_server_a_shared_path_does_not_make_two_repositories_one(agent):
    assert call(agent, "identify_project", folder="/workspace")["project"] == "workspace"
    other = call(agent, "identify_project", folder="/workspace", remote="example.org/team/shop")
    assert other["project"] == "shop"


def test_a_viewer_claims_no_slug(palace):
    call(person("viewer", "Viewer"), "identify_project", remote="example.org/team/shop")
    assert not Project.objects.exists()
