"""Short ways to act on a palace in this process."""

import subprocess

from django.contrib.auth.models import Group, User

from governance import accounts
from governance.actors import Actor, Role
from governance.models import Project, ProjectGrant
from palace import tools


def agent_actor(project="", name="agent:test"):
    confined = frozenset({project}) if project else None
    return Actor(name=name, role=Role.AGENT, interface="mcp", project=project, projects=confined)


def make_user(name, group, projects=()):
    user = User.objects.create_user(name)
    user.groups.add(Group.objects.get(name=group))
    for slug in projects:
        ProjectGrant.objects.create(user=user, project=Project.objects.get_or_create(slug=slug)[0])
    return user


def person(name, group, projects=()):
    return accounts.actor_for(make_user(name, group, projects), "cli")


def call(actor, tool, /, **arguments):
    return tools.call(actor, tool, arguments)


def propose(actor, content, **arguments):
    return call(actor, "store", **{"type": "decision", "content": content, **arguments})["id"]


def publish(actor, content, **arguments):
    return call(actor, "store_direct", **{"type": "decision", "content": content, **arguments})["id"]


def approve(actor, id):
    return call(actor, "approve_proposal", id=id)["target_id"]


def contents(actor, **arguments):
    return [record["content"] for record in call(actor, "recall", **arguments)["records"]]


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def make_repository(folder, remote=""):
    folder.mkdir(parents=True)
    git(folder, "init", "--initial-branch=main")
    git(folder, "commit", "--allow-empty", "-m", "Start")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder
