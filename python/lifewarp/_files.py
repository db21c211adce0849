"""Paths and file objects, treated as the command treats its files."""

import codecs
import contextlib
import io
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from . import _native

File = str | os.PathLike[str] | IO[Any]
Sink = Callable[[bytes], object]

BINARY_FORMATS = {"pbm", "checkpoint"}


def name_of(file: File) -> str | None:
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    return os.fsdecode(name) if isinstance(name, str | os.PathLike) else None


def extension(file: File) -> str:
    """In lower case, and from before any `.gz`."""
    return Path((name_of(file) or "").lower().removesuffix(".gz")).suffix


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else bytes(memoryview(content))


def read(file: File) -> bytes:
    if isinstance(file, str | os.PathLike):
        return Path(file).read_bytes()
    if not hasattr(file, "read"):
        raise TypeError(f"expected a path or a file object, found {type(file).__name__}")
    content = file.read()
    return content if isinstance(content, bytes) else as_bytes(content)


@contextlib.contextmanager
def writing(file: File, *, binary: bool) -> Iterator[Sink]:
    """A path is replaced whole or not at all, and compressed if it ends in `.gz`."""
    if isinstance(file, str | os.PathLike):
        out, is_whole = _native.OutputFile(os.fsdecode(file)), False
        try:
            yield out.write
            is_whole = True
        finally:
            out.close(is_whole)
    elif not hasattr(file, "write"):
        raise TypeError(f"expected a path or a file object, found {type(file).__name__}")
    elif isinstance(file, io.TextIOBase) or hasattr(file, "encoding"):
        if binary:
            raise ValueError("this format is binary: open the file with 'wb'")
        decoder = codecs.getincrementaldecoder("utf-8")()
        yield lambda chunk: file.write(decoder.decode(chunk))
    elif isinstance(file, io.RawIOBase):
        # An unbuffered file may take only part of what it is given.
        buffered = io.BufferedWriter(file)
        try:
            yield buffered.write
        finally:
            buffered.detach()
    else:
        yield file.write
