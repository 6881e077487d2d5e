from tests.support.projects import tht
from thoth_pipeline.cli import output


def test_a_long_table_looks_as_a_short_one_does(capsys, monkeypatch):
    rows = [("città", None, 1), ("東京", "[bold]\x1b", 22)]
    output.print_table(("Name", "Note", "N"), rows)
    wrapped = capsys.readouterr().out
    monkeypatch.setattr(output, "MANY_ROWS", 1)
    output.print_table(("Name", "Note", "N"), rows)
    assert capsys.readouterr().out == wrapped


def test_output_is_utf8_whatever_the_locale(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (tmp_path / "città").mkdir()
    assert "città" in tht(tmp_path / "città", "init").stdout
