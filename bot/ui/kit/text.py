"""Names and numbers as players see them. A name stays text: no ping, markup or link."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate

from bot.tables.table import Player

NAME_WIDTH = 16  # in average letters; the most that keeps a score on one line of a phone
COMPUTER_MARK = "🤖"
FORMER_PLAYER = "A former player"

_MARKUP = re.compile(r"[\\*_~|`>#\[\]<:]|^-")
# A zero-width space after these breaks mentions, timestamps, links and numbered lists.
_JOINTS = re.compile(r"[@<:]|\.(?=\w)|^\d+(?=\.)")
_JOINERS = "\u200c\u200d"  # invisible, but part of emoji and of Persian and Indic spelling
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
_SPRAWLING = re.compile("[\ufdfd\u2e3a\u2e3b\ua9c5\U00012000-\U0001254f]")
_STACKED_MARKS = 2


def plain_name(player: Player) -> str:
    """For places that Discord does not format: labels, thread names and alt text."""
    return trim(player.name, 2 * NAME_WIDTH) if player.name else FORMER_PLAYER


@lru_cache(maxsize=4096)
def name_of(player: Player) -> str:
    if player.level:
        return f"{COMPUTER_MARK}\u00a0{player.name}"
    return escape(player.name) if player.name else FORMER_PLAYER


def escape(name: str) -> str:
    text = trim(name, NAME_WIDTH)
    escaped = _JOINTS.sub("\\g<0>\u200b", _MARKUP.sub(r"\\\g<0>", text))
    if any(unicodedata.bidirectional(char) in ("R", "AL", "AN") for char in text):
        return f"\u2068{escaped}\u2069"  # isolated, or it would carry the numbers beside it along
    return escaped


def trim(name: str, width: float) -> str:
    """On one line and no wider than `width`, without control characters or towers of accents."""
    letters = _letters(name)
    if not letters:
        return "Player"
    ends = list(accumulate(_width(letter[0]) for letter in letters))
    if ends[-1] <= width:
        return "".join(letters)
    return "".join(letter for letter, end in zip(letters, ends, strict=True) if end + 1 <= width).rstrip() + "…"


def _letters(name: str) -> list[str]:
    """What can be seen, each letter with its first few accents, and single spaces between words."""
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


def _width(char: str) -> float:
    if _SPRAWLING.match(char):
        return 7
    if char in "MWmw@%":
        return 1.7
    if unicodedata.east_asian_width(char) in "WF":
        return 2.2
    return 1.3 if char.isupper() else 1


def percent(chance: float) -> str:
    """Never rounds the possible to 0% or the uncertain to 100%."""
    if 0 < chance <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def odds(chance: float) -> str:
    return one_in(chance) if 0 < chance < 0.005 else f"{chance:.1%}"


def one_in(chance: float) -> str:
    return f"1 in {float(f'{1 / chance:.3g}'):,.0f}"


def signed(number: float, digits: int = 0) -> str:
    sign = "±" if round(number, digits) == 0 else "+" if number > 0 else "−"
    return f"{sign}{abs(number):,.{digits}f}"


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def duration(seconds: int) -> str:
    parts = ((seconds // 3600, "h"), (seconds // 60 % 60, "min"), (seconds % 60, "s"))
    return f"{seconds} s" if seconds < 120 else " ".join(f"{amount} {unit}" for amount, unit in parts if amount)


def relative_time(moment: float) -> str:
    """Discord shows it as "in 40 seconds" and keeps it counting."""
    return f"<t:{moment:.0f}:R>"


def medal(place: int) -> str:
    return "🥇🥈🥉"[place - 1] if place <= 3 else f"`{place:>2}`"
