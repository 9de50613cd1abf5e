"""Turns Python's values into the texts and the memory files that the library reads.

A mapping becomes JSON, which is also YAML. So the library alone knows the keys, and checks them as it does in a file.
"""

import csv
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from . import _core
from ._images import is_image, memory_image
from ._outcome import Outcome

Path = str | os.PathLike[str]
Document = Path | Mapping[str, Any]
Number = int | float | str
Request = TypeVar("Request")


class Loaded:
    """The base of `Phantom`, through which a phantom is recognised among other values."""

    _core: _core.Phantom


def path_of(path: Path) -> str:
    """Returns a path as text, with ~ expanded as a shell would."""
    return os.path.expanduser(path)


def _scalar(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    # A count such as 1e7 is a float in Python.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        return int(value)
    is_path = isinstance(value, os.PathLike) or (isinstance(value, str) and value.startswith("~/"))
    return path_of(value) if is_path else value


def _is_fit(value: Any) -> bool:
    return isinstance(value, Outcome) and value.scanner is not None


class Inputs:
    """Converts the arguments of one call, and keeps the memory files that they need."""

    def __init__(self) -> None:
        self.files: list[_core.MemoryFile] = []

    def yaml(self, key: str, value: Any) -> str:
        """Returns the value as YAML. `key` is its dotted name."""
        value = _scalar(value)
        if isinstance(value, Loaded):
            value._core.require_unchanged_files()
            self.files += value._core.memory_files()
            return value._core.yaml
        if isinstance(value, pd.DataFrame) or is_image(value) or _is_fit(value):
            return json.dumps(self.text(key, value))
        if isinstance(value, Mapping | pd.Series):
            entries = ((str(name), f"{key}.{name}".lstrip("."), one) for name, one in value.items())
            return "{" + ", ".join(f"{self.yaml(key, name)}: {self.yaml(*rest)}" for name, *rest in entries) + "}"
        if value is None or isinstance(value, str | int | float):
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
            return "[" + ", ".join(self.yaml(key, one) for one in value) + "]"
        raise _core.InputError(f"{key}: a value of the type {type(value).__name__} cannot be used")

    def text(self, key: str, value: Any) -> str:
        """Returns the value as an argument of a command. A table, a mapping or an image becomes a memory file."""
        value = _scalar(value)
        if isinstance(value, pd.DataFrame):
            has_index = any(name is not None for name in value.index.names)
            file = _core.MemoryFile.of_text("table", value.to_csv(index=has_index, quoting=csv.QUOTE_NONNUMERIC))
        elif isinstance(value, Mapping):
            file = _core.MemoryFile.of_text("mapping", self.yaml("", value))
        elif _is_fit(value):
            file = _core.MemoryFile.of_text("scanner", value.scanner)
        elif is_image(value):
            file = memory_image(key, value)
        else:
            return value if isinstance(value, str) else self.yaml(key, value)
        self.files.append(file)
        return file.name

    def changed(self, protocol: _core.Protocol, settings: Mapping[str, Any]) -> _core.Protocol:
        """Returns the protocol with these keys set, as by --set, and with all the memory files so far."""
        if not isinstance(settings, Mapping):
            raise _core.InputError('set: expected a dict, such as {"scan.kvp": 100}')
        for key, value in settings.items():
            protocol = protocol.with_setting(f"{key}={'' if value is None else self.yaml(key, value)}", "--set")
        for file in self.files:
            protocol = protocol.with_file(file)
        return protocol

    def request(self, request: Request, **options: Any) -> Request:
        """Sets the request's members from the options that are not None, and returns it."""
        for name, value in options.items():
            if value is None:
                continue
            kind = getattr(request, name)
            if isinstance(kind, list):
                is_one = isinstance(value, str | os.PathLike | pd.DataFrame) or not isinstance(value, Iterable)
                value = [self.text(name, one) for one in ([value] if is_one else value)]
            else:
                value = self.text(name, value)
            setattr(request, name, value)
        return request

    def offered(self, runner: _core.Runner) -> _core.Runner:
        """Lets the runner read the memory files, and returns it."""
        for file in self.files:
            runner.offer(file)
        return runner


def choice(name: str, word: str, members: Mapping[str, Request]) -> Request:
    """Returns the member of one of the library's enumerations that a word names."""
    member = members.get(str(word).lower().replace("-", "_"))
    if member is None:
        raise _core.InputError(f"{name}: {word!r} is not one of {', '.join(members).replace('_', '-')}")
    return member
