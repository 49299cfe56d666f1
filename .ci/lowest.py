"""Print the requirements of pyproject.toml, each pinned to the lowest version that it allows."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
extras = [each for name, group in project["optional-dependencies"].items() if name != "dev" for each in group]
for requirement in project["dependencies"] + extras:
    package, semicolon, marker = requirement.partition(";")
    print(package.replace(">=", "==") + semicolon + marker)
