from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from PIL import Image, ImageChops

from bot.ui.features.review.chart import HEIGHT, WIDTH, draw_chart, legible_name

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]


def certain(seat, seats):
    return [float(other == seat) for other in range(seats)]


def level_game(seats, moments=10, winner=0):
    return [[1 / seats] * seats for _ in range(moments - 1)] + [certain(winner, seats)]


def opened(png):
    return Image.open(BytesIO(png))


def changed_area(one, other):
    return ImageChops.difference(opened(one), opened(other)).getbbox()


@pytest.mark.parametrize("moments", [2, 2000])
@pytest.mark.parametrize("seats", range(2, 9))
def test_chart_is_an_opaque_png(seats, moments):
    image = opened(draw_chart(level_game(seats, moments), NAMES[:seats]))
    assert (image.format, image.mode, image.size) == ("PNG", "RGB", (WIDTH, HEIGHT))


@pytest.mark.parametrize("seat", [0, 1])
def test_two_player_line_swings_towards_the_leaders_name(seat):
    curve, names = level_game(2), NAMES[:2]
    level = draw_chart(curve, names)
    names[seat] = "Someone else"
    renamed = draw_chart(curve, names)
    curve[4] = certain(seat, 2)
    _, name_top, _, _ = changed_area(level, renamed)
    _, swing_top, _, swing_bottom = changed_area(renamed, draw_chart(curve, names))
    assert (name_top < HEIGHT / 2) == ((swing_top + swing_bottom) / 2 < HEIGHT / 2) == (seat == 0)


@pytest.mark.parametrize("seats", [2, 8])
def test_a_swing_of_one_turn_shows_in_a_long_game(seats):
    curve = level_game(seats, 2000)
    level = draw_chart(curve, NAMES[:seats])
    curve[777] = certain(0, seats)
    _, top, _, bottom = changed_area(level, draw_chart(curve, NAMES[:seats]))
    assert bottom - top > 50


def test_only_a_certain_ending_is_marked_as_won():
    won = draw_chart([[0.5, 0.5], [1, 0]], NAMES[:2])
    nearly = draw_chart([[0.5, 0.5], [0.9999, 0.0001]], NAMES[:2])
    # The tag is the only thing in the label's row that can differ.
    label_row = (0, 70, WIDTH, 115)
    assert ImageChops.difference(opened(won).crop(label_row), opened(nearly).crop(label_row)).getbbox()


@pytest.mark.parametrize("name", ["W" * 32, "⒇" * 32, "A" + "\n" * 30 + "B"])
def test_a_long_name_stays_in_its_own_label(name):
    curve = level_game(8)
    _, top, right, bottom = changed_area(draw_chart(curve, NAMES), draw_chart(curve, [name, *NAMES[1:]]))
    assert right < WIDTH / 2
    assert bottom - top < 50


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("o'Neil_99", "o'Neil_99"),
        ("José", "José"),
        ("Jose\u0301", "José"),
        *((name, name) for name in ("Søren", "Łukasz", "Дмитрий", "Ελένη", "Nguyễn", "Ştefan", "Їжак")),
        ("🐷 Bob 🐷", "Bob"),
        ("\N{MATHEMATICAL BOLD SCRIPT CAPITAL B}ob", "Bob"),
        ("two\nlines", "two lines"),
        ("\u202eback\u200bwards\0", "backwards"),
        ("Z" + "\u0336" * 31, "Z"),
        ("half\ud83d", "half"),
        ("小猪", "Seat 3"),
        ("Pig 小猪", "Seat 3"),
        ("🐷!", "Seat 3"),
        ("", "Seat 3"),
    ],
)
def test_names_are_spelled_with_what_the_font_has(name, shown):
    assert legible_name(name, 2) == shown


def test_names_that_are_cut_keep_the_ends_that_tell_them_apart():
    charts = {draw_chart(level_game(8), [f"The Mud Wrestlers | {end}", *NAMES[1:]]) for end in ("Ann", "Bob")}
    assert len(charts) == 2


def test_an_unspellable_name_is_drawn_as_its_seat():
    assert draw_chart(level_game(2), ["Ada", "小猪"]) == draw_chart(level_game(2), ["Ada", "Seat 2"])


def test_threads_draw_the_same_charts():
    def draw(seats):
        return draw_chart(level_game(seats), NAMES[:seats])

    with ThreadPoolExecutor(7) as pool:
        assert list(pool.map(draw, range(2, 9))) == [draw(seats) for seats in range(2, 9)]


@pytest.mark.parametrize(
    ("curve", "names"),
    [
        (level_game(1), NAMES[:1]),
        (level_game(9), [*NAMES, "Ivy"]),
        ([[0.5, 0.5]], NAMES[:2]),
        (level_game(3), NAMES[:2]),
    ],
)
def test_an_impossible_game_is_refused(curve, names):
    with pytest.raises(ValueError, match="A chart needs"):
        draw_chart(curve, names)
