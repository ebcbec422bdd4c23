from cyclopts import App

from korean_cbow.cli.input_options import InputOptions


def test_options_are_flat_and_reading_is_noted(samples, capsys):
    app = App(result_action="return_value")

    @app.default
    def command(path: str, *, options: InputOptions | None = None):
        return (options or InputOptions()).read(path)[0][0]

    arguments = ["--text-column", "질문", "--text-column", "2", "--label-column", "유형"]
    assert app([str(samples / "two_texts.csv"), *arguments]).label[0] == "환불"
    assert "column '질문' + column '답변', label from column '유형'" in capsys.readouterr().err
    assert len(app([str(samples / "stars.csv"), "--ratings", "1-2=부정,4-5=긍정"])) == 4
    printed = capsys.readouterr()
    assert (printed.out, "rating left out: 1 (at line 4)" in printed.err) == ("", True)
