from kpsite.cli import main


def test_a_mistyped_column_is_named(tmp_path, capsys):
    table = tmp_path / "courses.csv"
    table.write_text("title,About it\nTides,How the moon moves the sea.\n")
    assert main(["convert", str(table), "--column", "about it=abstract"]) == 0
    assert main(["convert", str(table), "--column", "Abuot it=abstract"]) == 1
    assert "no file has a filled column named 'Abuot it'" in capsys.readouterr().err
