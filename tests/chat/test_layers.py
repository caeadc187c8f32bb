"""Features and models know no platform, and each adapter knows only its own."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[2]


def imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def importers(package):
    files = [file for top in ("bot", "inference", "memebot") for file in (ROOT / top).rglob("*.py")]
    return {
        file.relative_to(ROOT)
        for file in files
        if any(f"{name}.".startswith(f"{package}.") for name in imports(file))
    }


def test_only_its_adapter_imports_a_platform_library():
    for platform in ("telegram", "discord"):
        assert {file.parent for file in importers(platform)} == {Path("bot/adapters", platform)}


def test_only_the_start_up_imports_the_adapters():
    outside = {file for file in importers("bot.adapters") if "adapters" not in file.parts}
    assert outside == {Path("bot/serving.py")}


def test_inference_knows_nothing_of_chats():
    assert "inference" not in {file.parts[0] for file in importers("bot")}
