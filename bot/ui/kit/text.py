"""Formats names and numbers for players. A name stays text: no ping, markup or link."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, count, groupby, pairwise
from os.path import commonprefix

from bot import words
from bot.tables.players import Player
from bot.words import Message, _, ngettext

NAME_WIDTH = 16  # in average letters; the most that keeps a score on one line of a phone
FIELD_LIMIT = 1024  # Discord's, in characters, for an embed's field
COMPUTER_MARK = "🤖"
# Translators: stands for the name of someone who asked to be forgotten.
FORMER_PLAYER = Message("A former player")
# Translators: stands for a name that has nothing visible in it.
_NAMELESS = Message("Player")

_MARKUP = re.compile(r"[\\*_~|`>#\[\]<:]|^-")
# A zero-width space after these breaks mentions, timestamps, links and numbered lists.
_JOINTS = re.compile(r"[@<:]|\.(?=\w)|^\d+(?=\.)")
_JOINERS = "\u200c\u200d"  # invisible, but part of emoji and of Persian and Indic spelling
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0\U0001d159"
_UNSEEN = re.compile(f"[{_JOINERS}\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")  # after a letter
_SPRAWLING = re.compile("[\ufdfd\u2e3a\u2e3b\ua9c5\U00012000-\U0001254f]")
_STACKED_MARKS = 2
_WIDEST_LATIN = 1.7  # of an M, in average letters
_SHARED_START = 6  # the width left to the start of names that differ only further on


def plain_name(player: Player) -> str:
    """Return a player's name unescaped, for text that Discord does not format: labels and alt text."""
    return trim(player.name, 2 * NAME_WIDTH) if player.name else str(FORMER_PLAYER)


def name_of(player: Player) -> str:
    """Return a player's name, shortened and escaped, with a mark if it is a computer's."""
    if player.level:
        return f"{COMPUTER_MARK}\u00a0{player.name}"
    return escape(player.name) if player.name else str(FORMER_PLAYER)


def bold(text: str) -> str:
    return f"**{text}**"


def bold_name(player: Player) -> str:
    return bold(name_of(player))


def escape(name: str) -> str:
    """Shorten a name, and escape it so that it cannot ping, format or link."""
    return _escaped(name) or str(_NAMELESS)


def trim(name: str, width: float) -> str:
    """Put a name on one line no wider than `width`, without control characters or towers of accents."""
    return _trimmed(name, width) or str(_NAMELESS)


def distinct_names(names: Iterable[str]) -> tuple[str, ...]:
    """Shorten names so that no two look alike: "Sam" and "Sam (2)", "Mud…Ann" and "Mud…Bob".

    They still need `escape`.
    """
    whole = [trim(name, math.inf) for name in names]
    shown = [_trimmed(name, NAME_WIDTH) for name in whole]
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for index, cut in enumerate(shown):
        alike[_look(cut)].append(index)
    if len(alike) == len(shown):
        return tuple(shown)
    for indexes in alike.values():
        if len(indexes) > 1:
            shared = _shared_starts(whole[index] for index in indexes)
            for index in indexes:
                if shown[index] != whole[index] and whole[index] in shared:
                    shown[index] = _without_middle(whole[index], shared[whole[index]])
    return _with_repeats_numbered(whole, shown)


def distinct_players(players: Iterable[Player]) -> tuple[Player, ...]:
    """Return the players, renamed by `distinct_names` wherever their own names would look alike."""
    players = tuple(players)
    names = [player.name or str(FORMER_PLAYER) for player in players]
    return tuple(
        player if distinct == trim(name, NAME_WIDTH) else player._replace(name=distinct)
        for player, name, distinct in zip(players, names, distinct_names(names), strict=True)
    )


def _look(name: str) -> str:
    """Return a key that is equal for names that a glance would take for one another."""
    letters = unicodedata.normalize("NFKC", _UNSEEN.sub("", name))
    return letters.casefold().removeprefix(COMPUTER_MARK).strip()


def _shared_starts(names: Iterable[str]) -> dict[str, int]:
    """Return, for each name, how many letters it shares at its start with the nearest that looks different."""
    # In sorted order, a name's longest shared start is with one of its neighbours.
    groups = [list(group) for _same, group in groupby(sorted(set(names)), key=_look)]
    shared: dict[str, int] = {}
    for earlier, later in pairwise(groups):
        for group, neighbour in ((earlier, later[0]), (later, earlier[-1])):
            for name in group:
                length = len(commonprefix([name, neighbour]))  # noqa: RUF071 - of letters, not of a path
                shared[name] = max(length, shared.get(name, 0))
    return shared


def _without_middle(name: str, shared: int) -> str:
    """Shorten a name to its start and what follows the `shared` letters that others have too."""
    word = name.rfind(" ", 0, shared) + 1
    start = _trimmed(name, _SHARED_START)
    rest = name[word if shared - word < _SHARED_START else shared - 2 :]
    return _trimmed(start + rest, NAME_WIDTH)


def _with_repeats_numbered(whole: Sequence[str], shown: Sequence[str]) -> tuple[str, ...]:
    """Add "(2)", "(3)" and so on to each shortened name that still looks like an earlier one."""
    looks = [_look(name) for name in shown]
    taken, numbers, result = set(looks), {}, []
    for name, cut, look in zip(whole, shown, looks, strict=True):
        if look not in numbers:
            numbers[look] = count(2)
            result.append(cut)
            continue
        numbered = (_numbered(name, number) for number in numbers[look])
        result.append(next(free for free in numbered if _look(free) not in taken))
        taken.add(_look(result[-1]))
    return tuple(result)


def _numbered(name: str, number: int) -> str:
    suffix = f" ({number})"
    return _trimmed(name, NAME_WIDTH - len(suffix) - 0.01) + suffix  # the margin is for rounding


def _escaped(name: str) -> str:
    text = _trimmed(name, NAME_WIDTH)
    escaped = _JOINTS.sub("\\g<0>\u200b", _MARKUP.sub(r"\\\g<0>", text))
    if any(unicodedata.bidirectional(char) in ("R", "AL", "AN") for char in text):
        return f"\u2068{escaped}\u2069"  # isolated, or it would carry the numbers beside it along
    return escaped


def _trimmed(name: str, width: float) -> str:
    if name.isascii() and name.isprintable() and len(name) * _WIDEST_LATIN <= width:  # as most names are
        return " ".join(name.split())
    letters = _letters(name)
    ends = list(accumulate(_width(letter[0]) for letter in letters))
    if not letters or ends[-1] <= width:
        return "".join(letters)
    return "".join(letter for letter, end in zip(letters, ends, strict=True) if end + 1 <= width).rstrip() + "…"


def _letters(name: str) -> list[str]:
    """Split a name into its visible letters, each with its first few accents, and single spaces between words."""
    letters: list[str] = []
    for word in name.split():
        seen: list[str] = []
        for char in word:
            category = unicodedata.category(char)
            if category in ("Mn", "Me") or char in _JOINERS:
                if seen and len(seen[-1]) <= _STACKED_MARKS:
                    seen[-1] += char
            elif category not in ("Cc", "Cf", "Cs") and char not in _BLANKS:
                seen.append(char)
        letters += [" ", *seen] if letters and seen else seen
    return letters


@lru_cache(maxsize=1024)
def _width(char: str) -> float:
    """Estimate a character's width, in average letters."""
    if _SPRAWLING.match(char):
        return 7
    if char in "MWmw@%":
        return _WIDEST_LATIN
    if unicodedata.east_asian_width(char) in "WF":
        return 2.2
    return 1.3 if char.isupper() else 1


def side_by_side(*texts: str) -> str:
    """Join texts on one line with dots between them, leaving out empty ones."""
    return " · ".join(map(str, filter(None, texts)))


def stacked(*texts: str) -> str:
    """Join texts as lines, leaving out empty ones."""
    return "\n".join(map(str, filter(None, texts)))


def fitted(
    people: Iterable[str],
    limit: int = FIELD_LIMIT,
    *,
    most: int | None = None,
    join: Callable[[list[str]], str] = words.listed,
) -> str:
    """Join names, mentions or lines in at most `limit` characters, counting the rest: "Ann, Bob and 9 more".

    `most` also limits how many are shown, to keep a screen short.
    """
    every = list(people)
    fitting = sum(end <= limit for end in accumulate(map(_length, every[:most])))
    for shown in range(fitting, -1, -1):
        rest = len(every) - shown
        # Translators: ends a list of people, as in "Ann, Bob and 9 more".
        counted = [ngettext("{count} more", "{count} more", rest)] if rest else []
        if _length(text := join(every[:shown] + counted)) <= limit:
            break
    return text


def _length(text: str) -> int:
    """Count characters as Discord may, with two for most emoji."""
    return len(text.encode("utf-16-le")) // 2


def percent(chance: float) -> str:
    """Format a chance as a whole percentage, never rounding the possible to 0% or the uncertain to 100%."""
    if 0 < chance <= 0.005:
        return f"<{words.percentage(0.01)}"
    return f">{words.percentage(0.99)}" if 0.995 <= chance < 1 else words.percentage(chance)


def odds(chance: float) -> str:
    """Format a chance as a percentage or, if it is tiny, as "1 in 260"."""
    return one_in(chance) if 0 < chance < 0.005 else words.percentage(chance, 1)


def one_in(chance: float) -> str:
    # Translators: a small chance, such as "1 in 260".
    return _("1 in {many}", many=round(float(f"{1 / chance:.3g}")))


def decimal(number: float, digits: int = 1) -> str:
    return words.number(round(number, digits), f"#,##{0:.{digits}f}")


def signed(number: float, digits: int = 0) -> str:
    sign = "±" if round(number, digits) == 0 else "+" if number > 0 else "−"
    return sign + decimal(abs(number), digits)


def rating(value: float) -> str:
    """Format a rating without a thousands separator, like a year."""
    return words.number(round(value), "0")


def duration(seconds: int) -> str:
    """Format seconds as "90 s" or "1 h 5 min". CLDR's English units are either cramped or long, so these are ours."""
    hours, minutes, rest = (0, 0, seconds) if seconds < 120 else (seconds // 3600, seconds // 60 % 60, seconds % 60)
    parts = [_("{hours} h", hours=hours)] if hours else []
    if minutes:
        parts.append(_("{minutes} min", minutes=minutes))
    if rest or not parts:
        parts.append(_("{seconds} s", seconds=rest))
    return " ".join(parts)


def relative_time(moment: float) -> str:
    """Return a timestamp that Discord shows as "in 40 seconds"."""
    return f"<t:{moment:.0f}:R>"


def fixed_time(moment: float, *, with_date: bool = False) -> str:
    """Return a timestamp that Discord shows in the reader's time zone.

    Unlike a relative one, it stays true on phones.
    """
    return f"<t:{moment:.0f}:{'f' if with_date else 'T'}>"


def small(*texts: str) -> str:
    """Put each text on a line of small grey print, leaving out empty ones."""
    return "\n".join([f"-# {text}" for text in texts if text])


def medal(place: int) -> str:
    """Return a medal for the first three places, and the number for the rest."""
    return "🥇🥈🥉"[place - 1] if place <= 3 else f"`{place:>2}`"
