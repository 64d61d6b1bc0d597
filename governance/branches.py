"""Whether a checkout is of the branch that the team shares."""

from pathlib import Path

from governance.working_tree import git

_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/origin/"


def default_branch(root: Path) -> str:
    """Empty if git does not say, and no branch has a usual name."""
    if remote := git(root, "symbolic-ref", "--quiet", f"{_REMOTE}HEAD"):
        return remote.removeprefix(_REMOTE)
    branches = _branches(root)
    return next((name for name in ("main", "master", "trunk") if name in branches), "")


def is_on(root: Path, branch: str) -> bool:
    """A CI job often checks out the branch's commit without its name."""
    if current := git(root, "symbolic-ref", "--quiet", "HEAD"):
        return current == _LOCAL + branch
    return branch in _branches(root, "--points-at=HEAD")


def _branches(root: Path, *options: str) -> set[str]:
    names = git(root, "for-each-ref", "--format=%(refname)", *options, _LOCAL, _REMOTE).split()
    return {name.removeprefix(_LOCAL).removeprefix(_REMOTE) for name in names}
