"""The command line's arguments and error messages."""

import errno
from pathlib import Path
from types import SimpleNamespace

import pytest

from regression_course import cli


@pytest.mark.parametrize(
    ("words", "directory", "options"),
    [
        ("", None, ""),
        ("--port 8890", None, "--port 8890"),
        ("mine --port 8890 --no-browser", "mine", "--port 8890 --no-browser"),
        ("--no-browser mine", "mine", "--no-browser"),
        ("--port 8890 mine", "mine", "--port 8890"),
        ("--port=8890 mine", "mine", "--port=8890"),
    ],
)
def test_open_passes_other_options_to_jupyterlab(words, directory, options):
    arguments = cli.parse_arguments(["open", *words.split()])
    assert arguments.directory == (directory and Path(directory))
    assert arguments.jupyter_options == options.split()


def run_failing_command(monkeypatch, error):
    def raise_error(_):
        raise error

    monkeypatch.setattr(cli, "_run_refresh", raise_error)
    monkeypatch.setattr("sys.argv", ["course", "refresh"])
    with pytest.raises(SystemExit) as raised:
        cli.main()
    return raised.value.code


@pytest.mark.parametrize("number", [errno.EACCES, errno.EROFS])
def test_a_locked_or_read_only_file_is_named_with_a_remedy(monkeypatch, number):
    message = run_failing_command(monkeypatch, OSError(number, "Denied", "out/a.pdf"))
    assert message.startswith("course: Cannot access out/a.pdf: Denied. If another")


@pytest.mark.parametrize(
    ("absent", "blames_extra"),
    [([], False), (["nh3"], True), (["numpy"], False), (["numpy", "nh3"], False)],
)
def test_the_extra_is_blamed_only_for_its_own_packages(
    monkeypatch, absent, blames_extra
):
    names = {"regression_course", "nh3", "numpy"} - {*absent}
    metadata = SimpleNamespace(
        distributions=lambda: [SimpleNamespace(name=name) for name in names],
        requires=lambda _: ["numpy<3,>=2", "nh3>=0.3; extra == 'teach'"],
    )
    monkeypatch.setattr(cli, "metadata", metadata)
    message = run_failing_command(monkeypatch, ModuleNotFoundError(name="absent"))
    assert "module absent" in message
    assert ("teach" in message) == blames_extra
