"""Files that are either complete or absent, whenever their writer dies."""

import json
import os
from pathlib import Path
from typing import Any

UNFINISHED = ".unfinished"


def write_whole(path: Path, text: str) -> None:
    draft = path.with_name(path.name + UNFINISHED)
    with draft.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def write_json(path: Path, document: dict[str, Any]) -> None:
    write_whole(path, json.dumps(document, indent=1) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    document: dict[str, Any] = json.loads(path.read_bytes())
    return document
