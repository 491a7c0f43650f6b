import hmac
from collections import Counter

import pytest

from bot.games.dice import KeyedDice, SeededDice, fingerprint, new_secret
from tests.support.chi_square import fits

SECRET = bytes(range(32))
EVERY_DIGEST = 2**256
# printf MESSAGE | openssl dgst -sha256 -mac HMAC -macopt hexkey:000102...1f
DIGESTS = {
    "0:0": 0x2D664C31FF27713CEE9962DC21B2F9134616408329DD3460ED2F5D9E8D2CF1C9,
    "1:0": 0x7BB5573220A3490BB421AD2614D845E4A35C019B4C4076638A5AF62580A9D729,
    "1:1": 0xD6C3D8D755D85FE1519A9626F3547855FD1063BE1F0EE99FDD62CEFF7C0C15A0,
    "1:2": 0x3E157CA344C379E9C8CB87FB8D4D6684C2A284306DBA9813296511A414C7281B,
    "12:0": 0x49B413A6B7DDC2866F6FA72A5967325C1F061983FA963A169CA4978A6C808080,
}


@pytest.mark.parametrize("counter", [0, 1, 12])
def test_each_draw_is_the_hmac_of_the_counter_and_its_own_number(counter):
    digests = [digest for message, digest in DIGESTS.items() if message.startswith(f"{counter}:")]
    dice = KeyedDice(SECRET, counter)
    assert [dice.below(EVERY_DIGEST) for _ in digests] == digests


def test_a_draw_is_the_remainder_of_its_digest():
    dice = KeyedDice(SECRET, 1)
    assert [dice.below(30_000), dice.below(6)] == [DIGESTS["1:0"] % 30_000, DIGESTS["1:1"] % 6]


def test_the_fingerprint_is_sha_256_of_the_secrets_bytes():
    assert fingerprint(SECRET) == "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"


def test_digests_past_the_last_whole_multiple_of_the_limit_are_skipped(monkeypatch):
    # 2**256 leaves 4 over when divided by 6, so the top four digests would favour the low faces.
    digests = {b"7:0": EVERY_DIGEST - 1, b"7:1": EVERY_DIGEST - 4, b"7:2": EVERY_DIGEST - 5, b"7:3": 8}
    messages = {hmac.digest(SECRET, message, "sha256").hex(): message for message in digests}
    monkeypatch.setattr(hmac.HMAC, "digest", lambda signed: digests[messages[signed.hexdigest()]].to_bytes(32))
    dice = KeyedDice(SECRET, 7)
    assert [dice.below(6), dice.below(6)] == [5, 2]


def test_a_limit_that_a_bare_remainder_would_skew_is_drawn_evenly():
    third = EVERY_DIGEST // 4
    thirds = Counter(KeyedDice(SECRET, counter).below(3 * third) // third for counter in range(3000))
    assert fits(thirds, dict.fromkeys(range(3), 1 / 3))


@pytest.mark.parametrize("limit", range(2, 9))
def test_the_first_draw_is_uniform_over_secrets(limit):
    drawn = Counter(KeyedDice(number.to_bytes(32), 0).below(limit) for number in range(4000))
    assert fits(drawn, dict.fromkeys(range(limit), 1 / limit))


def test_one_throw_says_nothing_of_the_next():
    faces = [KeyedDice(SECRET, counter).below(6) for counter in range(14_400)]
    pairs = Counter(6 * first + second for first, second in zip(faces[::2], faces[1::2], strict=True))
    assert fits(pairs, dict.fromkeys(range(36), 1 / 36))


def test_every_game_gets_a_new_secret_of_32_bytes():
    secrets = {new_secret() for _ in range(100)}
    assert (len(secrets), set(map(len, secrets))) == (100, {32})


def test_seeded_dice_repeat_for_their_seed_alone():
    first, again, other = (SeededDice(seed).below(10**12) for seed in (1, 1, 2))
    assert first == again != other
