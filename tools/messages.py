"""Gather the code's messages into bot/locales/messages.pot, and update each language: python tools/messages.py"""

from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, extract, pofile

SOURCE = Path(__file__).parents[1] / "bot"
TEMPLATE = SOURCE / "locales" / "messages.pot"
KEYWORDS = {"_": None, "Message": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}


def gathered() -> Catalog:
    template = Catalog(project="Trotter", header_comment="# Made by tools/messages.py.", fuzzy=False)
    for path in sorted(SOURCE.rglob("*.py")):
        found = extract.extract_from_file("python", path, KEYWORDS, ["Translators:"], strip_comment_tags=True)
        location = (path.relative_to(SOURCE.parent).as_posix(), 0)
        for _line, message, comments, context in found:
            template.add(message, locations=[location], auto_comments=comments, context=context)
    for entry in template:
        entry.flags.discard("python-format")  # a percent sign here is only a percent sign
    return template


def save(catalog: Catalog, path: Path) -> None:
    text = BytesIO()
    pofile.write_po(text, catalog, width=120, include_lineno=False, ignore_obsolete=True, omit_header=path == TEMPLATE)
    path.write_bytes(text.getvalue().rstrip() + b"\n")


def main() -> None:
    template = gathered()
    save(template, TEMPLATE)
    for path in sorted(TEMPLATE.parent.glob("*.po")):
        language = pofile.read_po(BytesIO(path.read_bytes()))
        language.update(template, update_creation_date=False)
        save(language, path)
        unfinished = sum(message.fuzzy or not all(message.string or [""]) for message in language if message.id)
        print(f"{path.name}: {unfinished} of {len(template)} messages need translating")


if __name__ == "__main__":
    main()
