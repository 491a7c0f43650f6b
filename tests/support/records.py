"""The game records that every version has to verify."""

from pathlib import Path

FOLDER = Path(__file__).parents[1] / "fixtures" / "records"
KEPT_RECORDS = sorted(FOLDER.glob("v*/*.json"))
