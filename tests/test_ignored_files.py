import re
import shutil
import subprocess
from pathlib import Path

from tests.support.optional import require

PROJECT = Path(__file__).parents[1]


def test_git_stages_no_database_backup_or_token_but_does_stage_the_fixtures():
    git = require(shutil.which("git"), "git")
    in_the_docs = re.findall(r"\w[\w-]*\.db\b", (PROJECT / "docs" / "hosting.md").read_text(encoding="utf-8"))
    others = [
        "backups/any name",
        "data/a.sqlite",
        "a.sqlite3-wal",
        "trotter.db-wal",
        "trotter.db.old",
        ".env",
        ".env.old",
    ]
    wanted = {".gitignore", ".env.example", "tests/fixtures/databases/v9.db"}
    for file in map(Path, (*in_the_docs, *others, ".trotter-x/draft.db-journal", *wanted)):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    shutil.copy(PROJECT / ".gitignore", ".")
    for arguments in (["init", "-q"], ["add", "."]):
        subprocess.run([git, "-c", "core.excludesFile=", *arguments], check=True)
    assert set(subprocess.check_output([git, "ls-files"], text=True).splitlines()) == wanted
