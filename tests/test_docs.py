import re
from pathlib import Path

PROJECT = Path(__file__).parents[1]


def test_the_example_of_the_offered_modules_prints_what_it_says(capsys):
    page = (PROJECT / "docs" / "architecture.md").read_text().partition("## What stays compatible")[2]
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    exec(example, {})
    assert capsys.readouterr().out.strip() == example.rpartition("# ")[2].strip()
