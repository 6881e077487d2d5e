from tests.support.projects import tht


def test_h_is_help(tmp_path):
    assert tht(tmp_path, "scan", "-h").stdout == tht(tmp_path, "scan", "--help").stdout


def test_ctrl_c_while_a_command_is_imported_shows_no_traceback(tmp_path, monkeypatch):
    (tmp_path / "yaml.py").write_text("raise KeyboardInterrupt")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert tht(tmp_path, "demo", code=130).stderr == ""
