"""Load and validate settings.toml."""

import re
import tomllib
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from urllib.parse import urlsplit

SETTINGS_PATH = Path("settings.toml")
# The memory and process minimums leave room for a server and one lecture's kernel.
_MINIMUM_VALUES = {"memory_limit_mb": 768, "process_limit": 64, "idle_minutes": 0.1}
_TYPE_NAMES = {str: "a string", int: "an integer", float: "a number", bool: "a boolean"}


@dataclass(frozen=True)
class Settings:
    url: str
    repository: str
    listen: str = "127.0.0.1:8000"
    certificate: str = ""
    key: str = ""
    idle_minutes: float = 60
    memory_limit_mb: int = 2048
    process_limit: int = 512
    subdomains: bool = True
    homes: str = "/home"
    account_prefix: str = "course-"

    @property
    def memory_limit_bytes(self) -> int:
        return self.memory_limit_mb * 2**20

    @property
    def fetch_url(self) -> str:
        """`repository` without an HTTP username, which can be an access token."""
        return re.sub(r"^(https?://)[^/]*@", r"\1", self.repository)


def load_settings() -> Settings:
    """Read the working directory's settings; raise ValueError for an invalid one."""
    values = tomllib.loads(SETTINGS_PATH.read_text("utf-8-sig"))
    if unknown_keys := values.keys() - {field.name for field in fields(Settings)}:
        raise ValueError(f"unknown key: {', '.join(sorted(unknown_keys))}.")
    for field in fields(Settings):
        value = values.get(field.name, field.default)
        if value is MISSING:
            raise ValueError(f"missing key: {field.name}.")
        if type(value) not in ((int, float) if field.type is float else (field.type,)):
            type_name = _TYPE_NAMES[field.type]  # type: ignore[index]
            raise ValueError(f"{field.name} must be {type_name}, not {value!r}.")
    settings = Settings(**values)
    for name, minimum in _MINIMUM_VALUES.items():
        if (value := getattr(settings, name)) < minimum:
            raise ValueError(f"{name} must be at least {minimum}, not {value}.")
    if not settings.certificate and not settings.listen.startswith("127.0.0.1:"):
        raise ValueError(
            f"listen = {settings.listen!r} requires a certificate; "
            "without TLS, passwords are sent as plain text."
        )
    if urlsplit(settings.repository).password:
        raise ValueError(
            "repository must not contain a password, because every account can read "
            "git's command line. Use an SSH URL and a deploy key."
        )
    if not settings.account_prefix:
        raise ValueError(
            "account_prefix must not be empty; "
            "a student named 'root' would get the system account of that name."
        )
    return settings
