import subprocess

from tests.installation import PROGRAM


def test_input_that_is_not_utf8_is_refused_with_its_place(installation):
    done = subprocess.run(
        [PROGRAM, "store", "--type", "decision", "--content", "-"],
        input="café".encode("latin-1"),
        cwd=installation.cwd,
        env=installation.env | {"PYTHONIOENCODING": "utf-8:strict"},
        capture_output=True,
    )
    assert done.returncode == 1
    assert done.stderr.startswith(b"palace: content:")
    assert b"line 1, column 4. Remove it, and send valid UTF-8" in done.stderr
