import re
import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from linkify_it import LinkifyIt
from markdown_it import MarkdownIt

from bot.tables.players import FORGOTTEN, Level, Player
from bot.ui.kit import text
from bot.ui.kit.text import NAME_WIDTH, distinct_names, distinct_players, escape, name_of, plain_name, trim

PIECES = (
    *"\\*_~|`>#-[]()<:@./ \n\t1aW豚א",
    *("**", "||", "```", "-# ", "1. ", "@everyone", "@here", "<@1>", "<@&1>", "<#1>", "<t:1:R>", "</a:1>", "<:ab:1>"),
    *(":pig:", "http://", "a.com", "discord.gg/a", "[a](b)", "a@b.co"),
    *("\u0301", "\u0301\u0301", "\u200b", "\u200d", "\u202e", "\u2069", "\u2800", "\u3164", "\ufe0f", "\ufdfd", "\0"),
)
names = st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(st.characters(), max_size=32)
many = settings(max_examples=400)
MARKDOWN = MarkdownIt("commonmark").enable("strikethrough").disable("entity")  # Discord has no &entities;


def visible(shown):
    return re.sub("[\u200b\u2068\u2069]", "", shown)


def unescaped(shown):
    return re.sub(r"\\(.)", r"\1", shown)


class TestANameStaysText:
    @many
    @given(names)
    def test_markdown_reads_it_as_the_plain_name(self, name):
        [inline] = MARKDOWN.parseInline(escape(name))
        assert {token.type for token in inline.children} == {"text"}
        assert visible("".join(token.content for token in inline.children)) == trim(name, NAME_WIDTH)

    @many
    @given(names)
    @example("\u200b - " + "W" * 20)
    def test_it_opens_no_block_and_no_markup_of_discords_own(self, name):
        bare = re.sub(r"\\.", "x", escape(name))
        assert not re.search(r"[\\*_~|`#>\[\]<:]|^\s*(-|\d+\. )", bare)

    @many
    @given(names)
    def test_it_holds_no_mention_even_where_backslashes_count_for_nothing(self, name):
        assert not re.search(r"@(everyone|here)|<[@#/:ta]|:\w+:", unescaped(escape(name)))

    @many
    @given(names)
    def test_it_holds_no_link(self, name):
        shown = unescaped(escape(name))
        assert not re.search(r"://|\.[^\W_]", shown)
        assert not LinkifyIt(options={"fuzzy_email": False}).test(shown.replace("\u200b", " "))

    @many
    @given(names)
    @example("\u200b \u200d")
    @example("a \u200b \u200b b")
    def test_it_is_one_tidy_line_with_something_to_see(self, name):
        shown = trim(name, NAME_WIDTH)
        assert shown == " ".join(shown.split())
        assert any(unicodedata.category(char) not in ("Mn", "Me", "Cf", "Zs") for char in shown)
        assert not any(unicodedata.category(char) in ("Cc", "Cs") for char in shown)

    @many
    @given(names)
    @example("a" + "\u0301\u0301\u200b" * 10)
    def test_accents_do_not_tower(self, name):
        assert "MnMnMn" not in "".join(map(unicodedata.category, trim(name, NAME_WIDTH)))

    @many
    @given(names, st.integers(8, 32))
    @example("a" * 15 + "e\u0301" + "bc", 16)
    def test_what_was_trimmed_fits(self, name, width):
        shown = trim(name, width)
        assert trim(shown.replace("…", "i"), width) == shown.replace("…", "i")
        assert len(shown) <= 3 * width

    @many
    @given(names)
    def test_it_cannot_turn_the_text_around_it(self, name):
        shown = escape(name)
        inner = shown[1:-1] if shown.startswith("\u2068") and shown.endswith("\u2069") else shown
        directions = set(map(unicodedata.bidirectional, inner))
        assert directions.isdisjoint({"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"})
        assert inner != shown or directions.isdisjoint({"R", "AL", "AN"})


class TestNames:
    @pytest.mark.parametrize(
        "name", ["Ann", "Zoë O'Neil", "小豚", "Nguye\u0302\u0303n", "👩\u200d🌾 Fay", "a" * 16, "\u0645\u200c\u0631"]
    )
    def test_an_ordinary_one_is_untouched(self, name):
        assert visible(escape(name)) == name

    @pytest.mark.parametrize(("letter", "kept"), [("a", 15), ("W", 8), ("豚", 6), ("\ufdfd", 2)])
    def test_a_long_one_is_cut_by_its_width(self, letter, kept):
        assert trim(letter * 32, NAME_WIDTH) == letter * kept + "…"

    @pytest.mark.parametrize("name", [" ", "\u3164", "\u2800\u2800", "\u200b", "\u0301", "\u200b \ufe0f", "\U0001d159"])
    def test_an_invisible_one_gets_a_stand_in(self, name):
        assert escape(name) == "Player"

    def test_a_computer_is_marked(self):
        assert name_of(Player(None, "Barnaby", Level.STEADY)) == "🤖\u00a0Barnaby"

    def test_a_forgotten_person_is_a_former_player(self):
        assert name_of(FORGOTTEN) == plain_name(FORGOTTEN) == "A former player"

    def test_backslashes_are_added_only_where_discord_formats(self):
        assert (name_of(Player(1, "a_b")), plain_name(Player(1, "a_b"))) == (r"a\_b", "a_b")


class TestNoTwoLookAlike:
    @pytest.mark.parametrize(
        ("given", "shown"),
        [
            (["Ann", "Bob"], ["Ann", "Bob"]),
            (["Sam", "Sam", "sam"], ["Sam", "Sam (2)", "sam (3)"]),
            (["Sam", "Sam", "Sam (2)"], ["Sam", "Sam (3)", "Sam (2)"]),
            (["Sam", "S\u200bam\ufe0f"], ["Sam", "Sam\ufe0f (2)"]),
            (["Zoë", "Zoe\u0308", "Zoe"], ["Zoë", "Zoe\u0308 (2)", "Zoe"]),
            (["Mud Wrestlers | Ann", "Mud Wrestlers | Bob"], ["Mud…Ann", "Mud…Bob"]),
            (["a" * 30 + "1", "a" * 30 + "2"], ["aaaaa…aa1", "aaaaa…aa2"]),
            (["a" * 32] * 2, ["a" * 15 + "…", "a" * 10 + "… (2)"]),
            (["\u3164", "\U0001d159", "Player"], ["Player", "Player (2)", "Player (3)"]),
        ],
    )
    def test_how_they_are_told_apart(self, given, shown):
        assert list(distinct_names(given)) == shown

    @settings(max_examples=150)
    @given(names, st.lists(st.sampled_from(["", " ", "a", "A", " (2)", "…", "\u0301", "豚", "W" * 9]), max_size=11))
    def test_whatever_they_share_and_after_escaping(self, start, ends):
        shown = distinct_names(start + end for end in ends)
        assert [trim(name, NAME_WIDTH) for name in shown] == list(shown)
        assert len({visible(escape(name)).casefold() for name in shown}) == len(ends)

    def test_players_keep_all_but_a_name_that_would_not_do(self):
        long, computer = Player(1, "a" * 32), Player(None, "Barnaby", Level.STEADY)
        players = distinct_players([long, FORGOTTEN, computer, FORGOTTEN, Player(2, "🤖 Barnaby")])
        assert players[:3] == (long, FORGOTTEN, computer)
        assert len({name_of(player).replace("\u00a0", " ") for player in players}) == 5
        assert players[-1].user_id == 2


class TestNumbers:
    @given(st.floats(0, 1))
    @example(0.005)
    @example(0.995)
    def test_only_the_impossible_is_0_and_only_the_certain_100_percent(self, chance):
        assert (text.percent(chance) == "0%", text.percent(chance) == "100%") == (chance == 0, chance == 1)

    @pytest.mark.parametrize(
        ("write", "arguments", "expected"),
        [
            (text.percent, [0.214], "21%"),
            (text.percent, [0.125], "12%"),
            (text.percent, [0.375], "38%"),
            (text.odds, [0.2111], "21.1%"),
            (text.odds, [23 / 6000], "1 in 261"),
            (text.odds, [0], "0.0%"),
            (text.one_in, [1 / 26_923], "1 in 26,900"),
            (text.signed, [1234], "+1,234"),
            (text.signed, [-6.14, 1], "−6.1"),
            (text.signed, [-0.4], "±0"),
            (text.decimal, [1234.56], "1,234.6"),
            (text.rating, [1512.4], "1512"),
            (text.side_by_side, ["a", "", "b"], "a · b"),
            (text.stacked, ["", "a", "b"], "a\nb"),
            (text.duration, [90], "90 s"),
            (text.duration, [150], "2 min 30 s"),
            (text.duration, [86_400], "24 h"),
            (text.relative_time, [1000.6], "<t:1001:R>"),
            (text.fixed_time, [1000.6], "<t:1001:T>"),
            (text.small, ["a", "", "b"], "-# a\n-# b"),
            (text.medal, [3], "🥉"),
            (text.medal, [4], "` 4`"),
        ],
    )
    def test_how_they_are_written(self, write, arguments, expected):
        assert write(*arguments) == expected
