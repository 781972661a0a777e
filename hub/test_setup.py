"""The installation, settings.toml, roster.py and the image. Run with .ci/hub."""

import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import files

import pytest
import yaml
from course_hub.settings import Settings
from loopback import INSTALLED_HUB_DIRECTORY, PROJECT_ROOT

REQUIRED_SETTINGS = 'url = "https://hub.localhost"\nrepository = "x"\n'


def run_script(name, directory, python=sys.executable):
    command = [python, INSTALLED_HUB_DIRECTORY / name]
    return subprocess.run(command, cwd=directory, capture_output=True, encoding="utf-8")


def test_environment_has_its_own_python_and_node():
    assert sys.version_info[:2] == (3, 15)
    assert sys.base_prefix == sys.prefix
    version = subprocess.check_output([f"{sys.prefix}/bin/node", "--version"])
    assert version.startswith(b"v26.")


def test_environment_contains_no_course_content():
    names = {str(path) for path in files("regression-course")}
    prefix = "regression_course/course/"
    content = {name.removeprefix(prefix) for name in names if name.startswith(prefix)}
    assert content <= {"LICENSE", "requirements.txt"}
    assert "regression_course/layout.py" in names
    assert not [name for name in names if name.endswith(".ipynb")]


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ('listen = "localhost:80"', "requires a certificate"),
        ("idle_minute = 5", "unknown key: idle_minute"),
        ('memory_limit_mb = "2G"', "memory_limit_mb must be an integer, not '2G'"),
        ("memory_limit_mb = 2", "memory_limit_mb must be at least 768, not 2"),
        ("process_limit = 0", "process_limit must be at least 64, not 0"),
        ('subdomains = "false"', "subdomains must be a boolean"),
        ('account_prefix = ""', "account_prefix must not be empty"),
        ("idle_minutes =", "line 3"),
    ],
)
def test_invalid_setting_is_rejected(tmp_path, line, expected_message):
    (tmp_path / "settings.toml").write_text(f"{REQUIRED_SETTINGS}{line}\n", "utf-8")
    result = run_script("jupyterhub_config.py", tmp_path)
    assert result.stderr.startswith(f"Cannot load {tmp_path}/settings.toml: ")
    assert expected_message in result.stderr


def test_missing_setting_is_rejected(tmp_path):
    (tmp_path / "settings.toml").write_text('repository = "x"', "utf-8")
    assert "missing key: url" in run_script("jupyterhub_config.py", tmp_path).stderr


def test_credentials_in_the_repository_url_never_reach_git(tmp_path):
    text = REQUIRED_SETTINGS.replace('"x"', '"https://me:secret@git.localhost/c.git"')
    (tmp_path / "settings.toml").write_text(text, "utf-8")
    message = run_script("jupyterhub_config.py", tmp_path).stderr
    assert "repository must not contain a password" in message
    assert "secret" not in message
    for repository, expected in {
        "https://token@git.localhost/a@b.git": "https://git.localhost/a@b.git",
        "ssh://git@git.localhost/c.git": "ssh://git@git.localhost/c.git",
        "git@git.localhost:me/c.git": "git@git.localhost:me/c.git",
    }.items():
        assert Settings(url="", repository=repository).fetch_url == expected


def test_readable_state_directory_is_rejected(tmp_path):
    shutil.copy(PROJECT_ROOT / "hub/settings.toml", tmp_path)
    tmp_path.chmod(0o755)
    assert "chmod 700" in run_script("jupyterhub_config.py", tmp_path).stderr


def test_roster_keeps_passwords_and_reports_an_invalid_line(tmp_path):
    path = tmp_path / "students.txt"
    path.write_bytes(b"\xef\xbb\xbfAnna \r\n\r\nben\r\n")
    run_script("roster.py", tmp_path, "/usr/bin/python3")  # as in docs/hub.md
    initial_text = path.read_text("utf-8")
    assert initial_text.split()[::2] == ["anna", "ben"]
    assert len(set(initial_text.split())) == 4
    assert path.stat().st_mode & 0o077 == 0
    for line in ("cem", "anna", "cem meier", "jörg", "-x"):
        path.write_text(initial_text + line, "utf-8")
        is_rejected = "line 3" in run_script("roster.py", tmp_path).stderr
        assert is_rejected == (line != "cem")
        assert path.read_text("utf-8").startswith(initial_text)


def test_helm_values_reference_the_oauth_secret():
    text = (PROJECT_ROOT / "hub/helm-values.yaml").read_text("utf-8")
    hub_values = yaml.safe_load(text)["hub"]
    # oauthenticator reads the variable only if client_secret is not configured.
    assert all("client_secret" not in each for each in hub_values["config"].values())
    assert hub_values["extraEnv"]["OAUTH_CLIENT_SECRET"].keys() == {"valueFrom"}


def test_files_that_the_dockerfile_copies_are_sufficient(tmp_path):
    """Apply the COPY instructions without Docker, then build and import the result."""
    for line in (PROJECT_ROOT / "hub/Dockerfile").read_text("utf-8").splitlines():
        if line.startswith("COPY ") and "--from" not in line:
            _, *sources, destination = line.split()
            directory = tmp_path / destination.lstrip("/")
            directory.mkdir(parents=True, exist_ok=True)
            for source in (PROJECT_ROOT / name for name in sources):
                if source.is_dir():
                    shutil.copytree(source, directory, dirs_exist_ok=True)
                else:
                    shutil.copy(source, directory)
    assert not list(tmp_path.rglob("helm-values.yaml"))

    command = [f"{sys.prefix}/bin/uv", "build", "--wheel", "--python", sys.executable]
    subprocess.run(command, cwd=tmp_path, check=True)
    (wheel_path,) = tmp_path.glob("dist/*.whl")
    with zipfile.ZipFile(wheel_path) as wheel:
        wheel_names = set(wheel.namelist())
    expected_names = {
        str(path)
        for path in files("regression-course")
        if path.parts[0] == "regression_course"
        and path.parts[1] != "course"
        and path.suffix != ".pyc"
    }
    assert expected_names <= wheel_names
    assert not list(tmp_path.rglob("*.ipynb"))
    command = [sys.executable, "-c", "import course_link"]
    subprocess.run(command, cwd=tmp_path / "opt/course/hub", check=True)
