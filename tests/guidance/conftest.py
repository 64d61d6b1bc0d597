import pytest


class Vault:
    """The vault's folder, as an editor uses it."""

    def __init__(self, root):
        self.root = root

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))


@pytest.fixture
def vault(transactional_db, palace, settings):
    """Files are written only after a commit, so these tests commit for real."""
    return Vault(settings.PALACE_VAULT)
