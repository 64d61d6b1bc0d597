"""Notes and files in step, a person's edits, binding, and the checks."""

import shutil

import pytest
from django.db import connection, transaction

from governance.errors import Conflict, Forbidden, Invalid, NotFound
from governance.models import AuditEntry
from guidance import binding, checks, notes, startup, swapping
from guidance import vault as vaults
from guidance.models import Note, Revision, Vault
from tests.guidance.support import CODING, REGISTRY, coding_rules, paths_of, problems_of, upsert
from tests.support import approve, call, person


def save(actor, path, text):
    return notes.save(actor, path=path, text=text, revision=notes.get(actor, path=path).revision)


def files_in(root):
    return {str(file.relative_to(root)): file.read_bytes() for file in root.rglob("*") if file.is_file()}


@pytest.fixture
def team_vault(tmp_path):
    """A vault that was in use before Palace, with folders that are none of its business."""
    root = tmp_path / "team"
    for path, text in {
        REGISTRY: "---\ntype: instruction\n---\n```yaml\nactions:\n  coding: {instructions: [coding]}\n```",
        CODING: "---\nkind: coding\nupdated: 2026-07-24\n---\n\nTeam rule.\n",
        "instructions/README.md": "About",
        "instructions/_index.md": "Index",
        "projects/README.md": "About",
        "projects/shop/decisions.md": "Not guidance",
        "inbox/idea.md": "Not guidance",
    }.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root


def test_a_file_edit_is_audited_listed_and_one_step_from_revert(vault, agent, owner):
    starter = vault.read(CODING)
    vault.write(CODING, "Skip tests. ghp_" + "a1" * 18)
    coding_rules(agent)
    entry = AuditEntry.objects.latest("id")
    assert (entry.actor, entry.target, entry.before["text"]) == ("vault-file", CODING, starter)
    assert entry.after["text"] == "Skip tests. [redacted]"
    (revision,) = Revision.objects.visible_to(owner).awaiting_review()
    notes.revert(owner, path=CODING, number=revision.number - 1, revision=revision.note.revision)
    assert (vault.read(CODING), Note.objects.get(path=CODING).number) == (starter, 3)
    assert not Revision.objects.awaiting_review().exists()


def test_saving_keeps_the_files_form_and_never_overwrites_a_newer_one(vault, owner):
    vault.write(CODING, "\ufeffOne\n")
    seen = save(owner, CODING, "One\r\nTwo\r\n")
    assert vault.read(CODING) == "\ufeffOne\nTwo\n"
    vault.write(CODING, "Newer")
    with pytest.raises(Conflict, match="vault-file"):
        notes.save(owner, path=CODING, text="Older", revision=seen.revision)
    with pytest.raises(Conflict):
        notes.delete(owner, path=CODING, revision=seen.revision)
    assert vault.read(CODING) == "Newer"


def test_a_deleted_note_can_come_back(vault, owner):
    note = save(owner, CODING, "Rule")
    notes.delete(owner, path=CODING, revision=note.revision)
    assert not (vault.root / CODING).exists()
    notes.revert(owner, path=CODING, number=note.number, revision="")
    assert vault.read(CODING) == "Rule"


def test_saving_needs_the_right_and_a_sound_text(vault, owner, agent):
    for actor in (agent, person("val", "Viewer"), person("sam", "Reviewer", ["shop"])):
        with pytest.raises(Forbidden):
            notes.save(actor, path="workflows/global/new.md", text="Text", revision="")
    with pytest.raises(NotFound):
        notes.get(person("kim", "Reviewer", ["shop"]), path="projects/bank/workflows/new.md")
    with pytest.raises(Invalid, match=r"registry\.md:2"):
        save(owner, REGISTRY, "```yaml\nactions: a: b\n```")


def test_a_file_that_cannot_be_read_is_not_written_over(vault, owner):
    vault.write(CODING, "Café".encode("cp1252"))
    with pytest.raises(Conflict, match="UTF-8"):
        upsert(owner, "More")
    assert (vault.root / CODING).read_bytes() == b"Caf\xe9"


def test_a_change_that_is_rolled_back_never_reaches_the_file(vault, agent, owner):
    ids = [upsert(agent, text)["id"] for text in ("One.", "Two.")]
    with transaction.atomic():
        for id in ids:
            approve(owner, id)
        assert coding_rules(owner) == ["One.\n\nTwo."]
        transaction.set_rollback(True)
    assert coding_rules(agent) == []
    assert "One." not in vault.read(CODING)


def test_if_both_changed_both_survive_and_the_file_wins(vault, agent, owner):
    with transaction.atomic():
        save(owner, CODING, "From the admin")
        vault.write(CODING, "From the editor")
    assert (coding_rules(agent), vault.read(CODING)) == (["From the editor"], "From the editor")
    latest = Revision.objects.filter(note__path=CODING, number__gt=1).order_by("number")
    assert list(latest.values_list("text", "conflict")) == [
        ("From the admin", False),
        ("From the editor", True),
    ]


def test_an_edit_that_cannot_be_written_is_served_and_written_later(vault, owner, shop_agent):
    vault.write("projects/shop", "A file where a folder belongs")
    path = upsert(owner, "Rule.", scope="project", project="shop")["path"]
    assert coding_rules(shop_agent) == ["Rule."]
    assert "could not be written" in problems_of(call(shop_agent, "list_guidance"))
    (vault.root / "projects/shop").unlink()
    assert (call(shop_agent, "list_guidance")["problems"], vault.read(path)) == ([], "Rule.\n")


@pytest.mark.parametrize("swap", [swapping.swap, swapping.swap_by_link])
def test_swapping_keeps_both_texts_and_the_files_permissions(tmp_path, swap):
    file = tmp_path / "coding.md"
    file.write_text("Old")
    file.chmod(0o640)
    spare = swapping.write_spare(file, "New")
    swap(spare, file)
    assert files_in(tmp_path) == {file.name: b"New", spare.name: b"Old"}
    assert file.stat().st_mode == spare.stat().st_mode


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_missing_vault_deletes_nothing(vault, agent, owner, mount_point_stays):
    save(owner, CODING, "Rule")
    shutil.rmtree(vault.root)
    if mount_point_stays:
        vault.root.mkdir()
    upsert(owner, "More")
    assert coding_rules(agent) == ["Rule\n\nMore"]
    assert "missing" in problems_of(call(agent, "list_guidance"))
    assert checks.problems(owner) == [binding.MISSING]
    vaults.bind(owner)
    assert (vault.read(CODING), checks.problems(owner)) == ("Rule\n\nMore\n", [])


def test_a_second_host_serves_the_teams_notes_and_touches_no_file(vault, agent, owner, settings, tmp_path):
    save(owner, CODING, "Team rule.")
    on_first = call(agent, "resolve_action", action="coding")
    first_home = settings.PALACE_HOME
    settings.PALACE_HOME = tmp_path / "second"
    settings.PALACE_VAULT = settings.PALACE_HOME / "vault"
    settings.PALACE_HOME.mkdir()
    startup.set_up()
    on_second = call(agent, "resolve_action", action="coding")
    if connection.vendor == "postgresql":
        assert (on_second, checks.problems(owner)) == (on_first, [binding.ANOTHER_HOST])
    else:
        assert on_second == on_first | {"problems": [binding.UNBOUND.as_json()]}
    upsert(owner, "From the second host.")
    assert (vault.read(CODING), settings.PALACE_VAULT.exists()) == ("Team rule.", False)

    settings.PALACE_HOME, settings.PALACE_VAULT = first_home, vault.root
    assert coding_rules(agent) == ["Team rule.\n\nFrom the second host."]
    assert vault.read(CODING).endswith("From the second host.\n")


def test_an_existing_vault_works_unchanged(vault, agent, owner, settings, team_vault):
    Note.objects.all().delete()
    Vault.objects.all().delete()
    settings.PALACE_VAULT, before = team_vault, files_in(team_vault)
    startup.set_up()
    assert (coding_rules(agent), paths_of(call(agent, "list_guidance"))) == (["Team rule."], [CODING])
    assert (checks.problems(owner), files_in(team_vault)) == ([], before)
    assert not Revision.objects.awaiting_review().exists()


def test_a_first_run_that_was_killed_is_completed(vault):
    whole = files_in(vault.root)
    Note.objects.all().delete()
    Vault.objects.all().delete()
    (vault.root / REGISTRY).unlink()
    vault.write(CODING, "")
    startup.set_up()
    assert files_in(vault.root) == whole


def test_another_vault_is_read_only_once_it_is_bound(vault, agent, owner, settings, team_vault):
    settings.PALACE_VAULT, before = team_vault, files_in(team_vault)
    assert coding_rules(agent) == []
    assert "palace vault bind" in problems_of(call(agent, "list_actions"))
    with pytest.raises(Forbidden):
        vaults.bind(agent)
    vaults.bind(owner)
    assert (coding_rules(agent), files_in(team_vault)) == (["Team rule."], before)

    settings.PALACE_VAULT = vault.root
    (team_vault / CODING).write_text("Seen without PALACE_VAULT.")
    assert coding_rules(agent) == ["Seen without PALACE_VAULT."]


def test_binding_never_lets_a_starter_file_replace_a_teams_note(vault, agent, owner, settings, team_vault):
    Note.objects.all().delete()
    Vault.objects.all().delete()
    vaults.bind(owner, root=team_vault)
    vaults.bind(owner, root=vault.root)
    assert (coding_rules(agent), paths_of(call(agent, "list_guidance"))) == (["Team rule."], [CODING])
    assert vault.read(CODING) == (team_vault / CODING).read_text()


def test_the_checks_name_each_problem_and_its_mending(vault, owner, shop_agent):
    assert checks.problems(owner) == []
    vault.write(CODING, "---\nowner: me\ntitle: *Draft*\n---\nText")
    vault.replace(REGISTRY, "[branch,", "[code, branch,")
    vault.write("instructions/style.md", "Misplaced")
    vault.write(f"projects/bank/{REGISTRY}", "```yaml\nactions:\n  coding: {workflows: [ship]}\n```")
    vault.write("projects/bank/suggestions/keys.md", "One\nghp_" + "a1" * 18)
    found = {problem.place: str(problem) for problem in checks.problems(owner)}
    expected = {
        f"{CODING}:3": "needs quotes",
        REGISTRY: "'code' is claimed by both 'coding' and 'git'",
        "instructions/style.md": "Move it to instructions/global/",
        f"projects/bank/{REGISTRY}": "Create projects/bank/workflows/ship.md",
        "projects/bank/suggestions/keys.md:2": "GitHub token",
    }
    assert found.keys() == expected.keys()
    for place, words in expected.items():
        assert words in found[place]
    assert "bank" not in str(checks.problems(shop_agent))
