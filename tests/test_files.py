"""Bytes become text in one way, and settings and the cache stay where they have always been."""

import sys

import pytest

from quarterstep import QuarterstepError
from quarterstep.app.saves import Save
from quarterstep.app.storage import config_folder
from quarterstep.files import read_text
from quarterstep.numeric import cache


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(tmp_path, encoding):
    (tmp_path / "a").write_bytes("\ufeffZoë\r\n床\r".encode(encoding))
    assert read_text(tmp_path / "a") == "Zoë\n床\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_mark_is_refused_by_name(tmp_path, encoding):
    (tmp_path / "a").write_bytes("v 0 0 0".encode(encoding))
    with pytest.raises(QuarterstepError, match="UTF-16 without a byte-order mark"):
        read_text(tmp_path / "a")


def test_a_save_in_a_legacy_encoding_is_kept_and_not_misread(tmp_path):
    data = '{"format": "quarterstep save", "version": 1, "progress": {"name": "Zoë"}}'.encode("cp1252")
    (tmp_path / "a.json").write_bytes(data)
    assert Save(tmp_path / "a.json", (reports := []).append).progress == {}
    assert "not in UTF-8" in reports[0]
    assert (tmp_path / "a.json.damaged-1").read_bytes() == data


@pytest.mark.skipif(sys.platform not in ("linux", "darwin"), reason="Windows does not take its folders from HOME")
def test_the_folders_of_settings_and_the_cache(tmp_path, monkeypatch):
    for name in ("QUARTERSTEP_CONFIG", "QUARTERSTEP_CACHE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    settings, caches = {"linux": (".config", ".cache"), "darwin": ("Library/Application Support", "Library/Caches")}[
        sys.platform
    ]
    assert config_folder() == tmp_path / settings / "quarterstep"
    assert next(cache._folders()) == tmp_path / caches / "quarterstep"
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "elsewhere"))
    assert config_folder() == tmp_path / "elsewhere" / "quarterstep"
