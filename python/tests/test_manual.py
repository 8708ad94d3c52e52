"""The manual's examples. Each page runs from top to bottom in a folder of its own."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", (DOCS / page).read_text(), re.M | re.S)


def shell(line):
    return subprocess.run(line, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout


def python(code):
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("page", ["python.md", "data.md", "engines.md"])
def test_the_examples_run(page):
    script = printed = ""
    for language, text in blocks(page):
        if named := re.match(r"# (\w+\.py)\n", text):
            Path(named[1]).write_text(text)
        elif language == "python":
            script += text
        elif language == "console":
            shell(" && ".join(re.findall(r"^\$ (.*)", text, re.M)))
        elif language == "sh":
            printed = shell(text)
        elif language == "text":
            assert printed == text
    assert script or printed
    python(script)


def test_the_query_takes_depth_for_a_number_where_a_file_begins_with_draws():
    shell("kalmar export mnk size=4x4 line=4 misere=yes --canonical --out ttt.csv.gz")
    query = next(text for language, text in blocks("data.md") if "read_csv" in text)
    python(query + "assert longest == [('win', 10)]")
