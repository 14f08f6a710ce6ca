import re
from importlib import import_module
from operator import attrgetter
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "recipes.md"


def test_each_formula_in_the_docs_names_a_function_of_its_file():
    table = PAGE.read_text("utf-8").partition("## From formula to code")[2].partition("\n## ")[0]
    rows = re.findall(r"`([\w.]+)` \| \[(.+)\.py\]\(\.\./\2\.py\) \|$", table, re.MULTILINE)
    assert len(rows) == table.count("\n| ") - 1 > 0
    for name, path in rows:
        module = import_module(f"tingfeng.{path.replace('/', '.')}")
        assert attrgetter(name)(module).__module__ == module.__name__, name
