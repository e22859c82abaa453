"""What every settings class is built from, and how YAML and `--set` become settings."""

import difflib
from collections.abc import Iterable
from contextvars import ContextVar
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator

from talkover.errors import TalkoverError
from talkover.records import Record
from talkover.text_files import parse_yaml, read_text

_PACKAGE = Path(__file__).parent
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]
"""Where the folders that users edit are: inside the wheel, or at the top of a checkout."""
EDITABLE_FOLDERS = ("pipelines", "prompts", "lexicons", "quality", "model")

_recipe_folders: ContextVar[tuple[Path, ...]] = ContextVar("recipe_folders", default=())


def locate(name: str | Path) -> Path:
    """Find a path named in a recipe: beside it, one folder up, in the working folder, then as shipped."""
    for folder in (*_recipe_folders.get(), Path.cwd(), SHIPPED):
        if (path := folder / Path(name).expanduser()).exists():
            return path.resolve()
    raise TalkoverError(f"{name}: no such file or folder")


def explain(error: ValidationError, origin: object) -> TalkoverError:
    """The first problem that pydantic found, as one line that names its place."""
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    return TalkoverError(
        f"{origin}: {place + ': ' if place else ''}{first['msg'].removeprefix('Value error, ')}"
    )


class TextFile(Record):
    """A file named in a recipe. Its text travels with the settings, so workers need no shared disk,
    fingerprints follow its edits, and a release records it."""

    name: str
    text: str

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: Any) -> Any:
        if isinstance(value, str | Path):
            return {"name": Path(value).name, "text": read_text(locate(value))}
        return value

    def yaml(self) -> Any:
        return parse_yaml(self.text, self.name)


def shipped(name: str) -> Any:
    """The default of a `TextFile` field: the project's own copy of this file, or else the shipped one."""

    return Field(default_factory=lambda: _own_or_shipped(name))


def _own_or_shipped(name: str) -> TextFile:
    copies = [folder / name for folder in _recipe_folders.get() if (folder / name).is_file()]
    return TextFile.model_validate(copies[0] if copies else SHIPPED / name)


def from_file(section: type[Config]) -> Any:
    """The default of a section whose values all come from its `defaults_file`."""
    return Field(default_factory=lambda: section.model_validate({}))


def _overlaid(base: Any, top: Any) -> Any:
    if isinstance(base, dict) and isinstance(top, dict):
        return base | {key: _overlaid(base.get(key), value) for key, value in top.items()}
    return top


class Config(Record):
    """Settings. Give a nested section a `default_factory`, so that it finds the project's own files."""

    model_config = ConfigDict(allow_inf_nan=False)
    defaults_file: ClassVar[str | None] = None
    """A shipped file that holds this section's defaults, for sections that users edit as a whole."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        if isinstance(value, str | Path):  # a section kept in a file of its own
            value = TextFile.model_validate(value).yaml()
        value = {} if value is None else value
        if cls.defaults_file:
            value = _overlaid(_own_or_shipped(cls.defaults_file).yaml() or {}, value)
            value = _overlaid(TextFile.model_validate(SHIPPED / cls.defaults_file).yaml(), value)
        for key in value if isinstance(value, dict) else ():
            if key not in cls.model_fields:
                close = difflib.get_close_matches(str(key).lower(), cls.model_fields, 1)
                hint = f"did you mean {close[0]!r}?" if close else f"known: {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown key {key!r}; {hint}")
        return value

    @classmethod
    def load(cls, path: str | Path | None = None, overrides: Iterable[str] = ()) -> Self:
        """Settings from a YAML file, if any, changed by `a.b=value` overrides."""
        values = parse_yaml(read_text(Path(path)), path) if path else {}
        if not isinstance(values, dict):
            raise TalkoverError(
                f"{path}: " + ("the file is empty" if values is None else "expected `key: value` lines")
            )
        token = _recipe_folders.set(tuple(Path(path).resolve().parents)[:2] if path else ())
        try:
            settings = cls._checked(values, path or "settings")
            for override in (overrides := list(overrides)):
                _override(values, override)
            return cls._checked(values, "--set") if overrides else settings
        finally:
            _recipe_folders.reset(token)

    @classmethod
    def _checked(cls, values: dict[str, Any], origin: object) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise explain(error, origin) from None


def _override(values: dict[str, Any], override: str) -> None:
    key, equals, text = override.partition("=")
    if not equals:
        raise TalkoverError(f"--set {override}: expected key=value, as in judge.enabled=false")
    *sections, last = key.strip().split(".")
    for name in sections:
        section = values.get(name) or {}
        if isinstance(section, str):
            section = TextFile.model_validate(section).yaml()
        if not isinstance(section, dict):
            raise TalkoverError(f"--set {override}: {name} is a value, not a section")
        values[name] = values = section
    values[last] = parse_yaml(text, f"--set {key}")
