from io import BytesIO
from itertools import combinations_with_replacement

import pytest
from PIL import Image, ImageChops, ImageFilter, ImageStat

from bot.ui.art import pictures
from tools import render_art

POSITIONS = ("jowler", "snouter", "trotter", "razorback", "plain", "dot")
THROWS = list(combinations_with_replacement(POSITIONS, 2))
STEMS = [
    *(f"pig_{position}" for position in (*POSITIONS, "oinker", "piggyback")),
    *(f"pair_{first}_{second}" for first, second in THROWS),
    *(f"{state}_{face}" for state in ("die", "kept") for face in range(1, 7)),
    "trophy",
    "chicken",
    "chicken_bust",
]


@pytest.fixture(scope="module")
def drawings():
    return render_art.drawings()


def picture(stem):
    return Image.open(BytesIO(pictures()[stem]))


def on_grey(image):
    return Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image).convert("RGB")


def brightness(stem):
    return ImageStat.Stat(on_grey(picture(stem)).convert("L")).mean[0]


def test_every_picture_is_there_and_no_other():
    assert sorted(pictures()) == sorted(STEMS)


def test_no_two_pictures_are_the_same():
    assert len(set(pictures().values())) == len(STEMS)


@pytest.mark.parametrize("stem", STEMS)
def test_picture_can_be_an_emoji(stem):
    image = picture(stem)
    assert (image.format, image.mode, image.size) == ("PNG", "RGBA", (128, 128))
    assert image.getchannel("A").getextrema() == (0, 255)
    assert len(pictures()[stem]) <= 256 * 1024
    assert len(stem) <= 24


@pytest.mark.parametrize("face", range(1, 7))
def test_kept_die_differs_from_free_without_colour(face):
    assert brightness(f"die_{face}") - brightness(f"kept_{face}") > 30


@pytest.mark.parametrize("stem", STEMS)
def test_png_matches_its_drawing(drawings, stem):
    rendered = render_art.render(drawings[stem])
    difference = ImageChops.difference(on_grey(rendered), on_grey(picture(stem)))
    # Anti-aliasing may differ a little between versions of the renderer.
    assert max(high for _, high in difference.getextrema()) <= 32, "run python tools/render_art.py"


@pytest.mark.parametrize(("first", "second"), THROWS)
def test_pigs_of_a_throw_do_not_touch(drawings, first, second):
    upper = render_art.render(render_art.pair(drawings[f"pig_{first}"], "")).getchannel("A")
    lower = render_art.render(render_art.pair("", drawings[f"pig_{second}"])).getchannel("A")
    with_margin = upper.filter(ImageFilter.MaxFilter(3))
    assert ImageChops.darker(with_margin, lower).getbbox() is None
