import shutil
import socket

import pytest

from governance.search import engine, hub

STORE = ("store-direct", "--type", "decision", "--content", "Use JWT for auth")


@pytest.fixture
def model_folder(tmp_path, settings):
    """A copy of the default model."""
    folder = tmp_path / "model"
    folder.mkdir()
    for file in hub.locate(settings.PALACE_MODEL):
        shutil.copy(file, folder)
    return folder


@pytest.fixture
def silent_hub():
    """The address of a hub that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server, {"HF_ENDPOINT": f"http://127.0.0.1:{server.getsockname()[1]}", "NO_PROXY": "127.0.0.1"}


def test_a_model_is_named_by_its_bytes_wherever_it_is_kept(model_folder, settings):
    default = engine.route_version()
    settings.PALACE_MODEL = str(model_folder)
    assert engine.route_version() == default
    assert default.startswith("hybrid")
    assert engine.notice() == ""


@pytest.mark.parametrize("name", ["model_quantized.onnx", "tokenizer.json"])
@pytest.mark.parametrize("damage", ["cut", "empty", "missing"])
def test_a_damaged_model_falls_back_to_keywords_and_says_so(model_folder, settings, library, name, damage):
    file = model_folder / name
    file.write_bytes(file.read_bytes()[: 5_000 if damage == "cut" else 0])
    if damage == "missing":
        file.unlink()
    settings.PALACE_MODEL = str(model_folder)
    assert library.add({"auth": "Use JWT for auth"}).keys("jwt") == ["auth"]
    assert engine.route_version().startswith("keywords")
    assert "keyword search" in engine.notice()
    assert str(model_folder) in engine.current().problem


def test_doctor_names_the_folder_of_a_damaged_download(installation, model_folder, tmp_path):
    folder = tmp_path / "cache" / "models--team--model"
    shutil.copytree(model_folder, folder / "snapshots" / "abc")
    (folder / "snapshots" / "abc" / "model_quantized.onnx").write_bytes(b"cut")
    (folder / "refs").mkdir()
    (folder / "refs" / "main").write_text("abc")
    env = {"HF_HUB_CACHE": str(folder.parent), "PALACE_MODEL": "team/model", "HF_HUB_OFFLINE": "1"}
    assert f"delete the folder {folder}." in installation.run("doctor", "--json", env=env, check=False).stdout


def test_a_first_start_with_no_network_searches_by_keywords(installation, silent_hub, tmp_path):
    installation.run(*STORE)
    _, offline = silent_hub
    with installation.mcp(env=offline | {"HF_HUB_CACHE": str(tmp_path / "empty")}) as session:
        assert "recall" in session.tools()
        result = session.call("recall", query="JWT")
    assert [record["content"] for record in result["records"]] == ["Use JWT for auth"]
    assert result["route_version"].startswith("keywords")
    assert "keyword search" in result["message"]


def test_a_cached_model_loads_without_the_network(installation, silent_hub, settings):
    hub.locate(settings.PALACE_MODEL)
    installation.run(*STORE)
    server, offline = silent_hub
    result = installation.json("route", "understand authentication", env=offline)
    assert len(result["nodes"]) == 1
    assert result["route_version"] == engine.route_version()
    with pytest.raises(BlockingIOError):
        server.accept()


def test_the_runtime_keeps_no_device_identifier(installation, tmp_path, model_folder):
    home = tmp_path / "user"
    home.mkdir()
    # Without XDG's variables, whatever it keeps lands in this home.
    installation.env = {
        name: installation.env[name] for name in ("PATH", "PALACE_HOME", "PALACE_DATABASE_URL")
    }
    result = installation.json("route", "auth", env={"HOME": str(home), "PALACE_MODEL": str(model_folder)})
    assert result["route_version"].startswith("hybrid")
    assert list(home.iterdir()) == []
