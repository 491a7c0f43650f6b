"""The code's messages, their template and each language's translations agree."""

import ast
from functools import cache
from string import Formatter

import pytest
from babel.messages import plurals, pofile

from bot.words import CATALOGUES
from tools import messages

# Where each marking function takes its literal texts, and the arguments that it takes in all before the values.
MARKERS = {"_": ((0,), 1), "Message": ((0,), 1), "ngettext": ((0, 1), 3), "pgettext": ((1,), 2)}
every_language = pytest.mark.parametrize("path", sorted(CATALOGUES.glob("*.po")), ids=lambda path: path.stem)
template = cache(messages.gathered)


@cache
def modules():
    paths = sorted(path for path in messages.SOURCE.rglob("*.py") if path != messages.SOURCE / "words.py")
    return {path.relative_to(messages.SOURCE.parent): ast.parse(path.read_bytes()) for path in paths}


@cache
def all_calls(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)]


def calls(tree, *names):
    return [call for call in all_calls(tree) if call.func.id in names]


def assert_none(find):
    found = [f"{path}:{node.lineno} {ast.unparse(node)}" for path, tree in modules().items() for node in find(tree)]
    assert not found, "\n".join(found)


def places(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def is_well_marked(call):
    positions, arguments = MARKERS[call.func.id]
    if len(call.args) != arguments or not all(
        isinstance(text, ast.Constant) for text in call.args[: positions[-1] + 1]
    ):
        return False
    named = set().union(*(places(call.args[position].value) for position in positions))
    given = {keyword.arg for keyword in call.keywords}
    unasked = {"count"} if call.func.id == "ngettext" else set()
    return named - unasked == given - unasked


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def keys(catalog):
    return {(message.context, *forms(message.id)) for message in catalog if message.id}


@pytest.mark.parametrize(
    ("source", "good"),
    [
        ('_("Hi {name}", name=n)', True),
        ('ngettext("One of {all}", "{count} of {all}", n, all=a)', True),
        ('pgettext("verb", "Roll")', True),
        ('_(f"Hi {name}")', False),
        ("Message(text)", False),
        ('_("Hi {name}")', False),
        ('_("Hi", name=n)', False),
        ('_("Hi {name}", **values)', False),
        ('_("Hi {player.name}", player=p)', False),
        ('pgettext(context, "Roll")', False),
    ],
)
def test_a_badly_marked_message_is_told_from_a_good_one(source, good):
    assert is_well_marked(ast.parse(source, mode="eval").body) is good


def test_each_message_is_a_literal_and_is_given_exactly_the_values_that_it_names():
    assert set(MARKERS) == set(messages.KEYWORDS)
    assert_none(lambda tree: (call for call in calls(tree, *MARKERS) if not is_well_marked(call)))


def test_each_message_is_gathered():
    """Babel misses a call inside an f-string on some versions of Python."""
    gathered = {text for message in template() for text in forms(message.id)}

    def missed(tree):
        for call in filter(is_well_marked, calls(tree, *MARKERS)):
            if any(call.args[position].value not in gathered for position in MARKERS[call.func.id][0]):
                yield call

    assert_none(missed)


def test_no_refusal_is_bare_text():
    """Some need a fault to bring them about, so playing in the pseudo-language does not meet them all."""

    def bare(node):
        if isinstance(node, ast.Constant):
            return isinstance(node.value, str) and any(map(str.isalpha, node.value))
        return not isinstance(node, ast.Call | ast.Subscript | ast.Compare) and any(
            map(bare, ast.iter_child_nodes(node))
        )

    refusals = ("Refusal", "Stale", "Gone")
    assert_none(lambda tree: (call for call in calls(tree, *refusals) if any(map(bare, call.args))))


def test_the_template_is_current():
    assert keys(read(messages.TEMPLATE)) == keys(template()), "run: python tools/messages.py"


@every_language
def test_a_language_has_every_message_and_no_other(path):
    language = read(path)
    assert keys(language) == keys(template()), "run: python tools/messages.py"
    assert not language.obsolete
    assert not [message.id for message in language if message.id and (message.fuzzy or not all(forms(message.string)))]


@every_language
def test_a_language_has_its_own_plural_forms(path):
    language = read(path)
    assert (str(language.locale), language.num_plurals) == (path.stem, plurals.get_plural(path.stem).num_plurals)
    assert not [m.id for m in language if m.pluralizable and len(m.string) != language.num_plurals]


@every_language
def test_a_translation_has_the_places_of_its_english(path):
    def faithful(message):
        english = set().union(*map(places, forms(message.id)))
        optional = {"count"} if message.pluralizable else set()  # a form may say "one" in words
        translated = [places(form) for form in forms(message.string)]
        return all(form - optional == english - optional for form in translated) and english <= set().union(*translated)

    assert not [message.id for message in read(path) if message.id and not faithful(message)]
