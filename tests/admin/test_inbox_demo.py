def test_the_demo_fills_an_empty_palace_once_even_from_an_agents_shell(installation):
    added = installation.json("demo", env={"CLAUDECODE": "1"})
    waiting = installation.json("proposals", "--status", "proposed")["proposals"]
    assert len(waiting) == added["proposals"]
    assert {each["operation"] for each in waiting} == {"create", "supersede", "retire", "edit_note"}
    assert len(installation.json("recall", "--project", added["project"])["records"]) == added["records"]
    assert installation.json("recall", "--project", "real")["records"] == []
    again = installation.run("demo", check=False)
    assert again.returncode == 1
    assert "not empty" in again.stderr


def test_guidance_alone_makes_a_palace_not_empty(installation):
    installation.run("proposals")
    (installation.home / "vault/instructions/global/coding.md").write_text("Write tests first.\n")
    assert "not empty" in installation.run("demo", check=False).stderr
