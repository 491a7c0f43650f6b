"""The leaderboard, statistics, history, odds and the end of a season."""

from itertools import cycle, islice, product

from bot.services.feats import FEATS
from bot.storage.standings.boards import (
    BOARD_PAGE,
    HISTORY_PAGE,
    TREND_GAMES,
    Board,
    Career,
    Finisher,
    Form,
    History,
    PastGame,
    Rivalry,
    Score,
    Standing,
)
from bot.storage.standings.history import Direction
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.storage.standings.seasons import Season
from bot.storage.standings.trophies import Shelf, Title
from bot.tables.players import Level, Person
from bot.tables.results import summarize
from bot.ui.features.standings.career import Profile, feats, stats
from bot.ui.features.standings.champions import announcement
from bot.ui.features.standings.kinds import board_kinds
from bot.ui.features.standings.leaderboard import BoardQuery, leaderboard
from bot.ui.features.standings.past_games import HistoryQuery, history
from bot.ui.features.standings.throws import odds
from tests.screens.contract import check
from tests.screens.scenes import GAMES, LONGEST_ID, NAMES, finished

MANY = 123_456
NEWCOMER = Standing(1, LONGEST_ID, "Ann", None, 0, 1, 0, 0, None, 0, games_vs_people=0, wins_vs_people=0, rank=1)
VETERAN = Standing(MANY, LONGEST_ID, NAMES[0], 2345.6, -123.4, MANY, MANY, MANY, 0.999, MANY, MANY, MANY, rank=MANY)
KINDS = board_kinds(GAMES)
NOW = 1_800_000_000
SEASONS = [*(Season(number, NOW / 4, NOW / 2) for number in range(1, 30)), Season(30, NOW / 2, None)]


def summary_of(game):
    sitting = finished(game)[0]
    return summarize(sitting.empty, sitting.entries)


def test_the_leaderboard(language):
    full = [VETERAN._replace(user_id=n, name=name) for n, name in enumerate(islice(cycle(NAMES), BOARD_PAGE))]
    pages = [(0, Board([], None, 0)), (0, Board([NEWCOMER], NEWCOMER, 1)), (1, Board([], None, 1))]
    pages += [(page, Board(full, VETERAN, MANY)) for page in (0, MANY // BOARD_PAGE)]
    periods = [(period, 0) for period in Period] + [(Period.SEASON, 1)]
    for (period, season), sort, (page, board) in product(periods, Sort, pages):
        query = BoardQuery(LONGEST_ID, "", period, sort, page, season)
        check(leaderboard(query, [(kind, board) for kind in KINDS], SEASONS, NOW, namesakes=[]))


def test_the_end_of_a_season(language):
    sprawling = ["*_" * 16, *NAMES]
    for level in (0, 1, 11, 150):
        people = [Person(LONGEST_ID - n, name) for n, name in enumerate(islice(cycle(sprawling), level))]
        held = product(KINDS, (Sort.RATING, Sort.WINS), people)
        check(announcement(MANY, KINDS, [Title(MANY, kind.key, sort, MANY, person) for kind, sort, person in held]))


def test_the_stats(language):
    trend = [1500.0 + 9 * number for number in range(TREND_GAMES + 1)]
    rated = [kind for kind in KINDS if kind.key in GAMES]
    new = [(kind, Career(NEWCOMER, 1, [], 0, 0, None, None, None, {}, 1)) for kind in rated]
    rivalry = Rivalry(MANY, MANY, 0)
    long = [
        (kind, Career(VETERAN, MANY, trend, MANY, MANY, summary_of(kind.game).rarest[0], -0.1, rivalry, {}, 1))
        for kind in rated
    ]
    veteran = long[0][1]._replace(computers=dict.fromkeys(Level, Score(MANY, MANY)), season=2, rarest=None)
    veteran = veteran._replace(season_wins=MANY, form=Form(0.9, 0.8, TREND_GAMES))
    everywhere = [(kind, veteran) for kind in KINDS]
    titles = [Title(season, kind.key, Sort.WINS, MANY, None) for season in range(300, 0, -1) for kind in rated]
    shelves = Shelf("", [], frozenset()), Shelf("", titles, frozenset(feat.key for feat in FEATS))
    for name, shelf in product(NAMES, shelves):
        check(feats(name, shelf))
        for careers, asker in product((new, long, long[:1], everywhere, everywhere[2:]), (LONGEST_ID, 1)):
            check(stats(Profile(Person(LONGEST_ID, name), careers, shelf, len(shelf.titles)), Person(asker, name)))


def test_the_history(game, language):
    query = HistoryQuery(LONGEST_ID, game.key, LONGEST_ID, 0, Direction.OLDER, LONGEST_ID)
    check(history(query, GAMES, History([], more=False)))
    for table in (sitting.table for sitting in finished(game)):
        state = table.current
        seats = sorted(range(len(table.seats)), key=lambda seat: seat != state.winner)
        finishers = [Finisher(table.player_at(seat), state.scores[seat], seat in state.out) for seat in seats]
        games = [PastGame(LONGEST_ID - number, game.key, NOW, finishers, True) for number in range(HISTORY_PAGE)]
        check(history(query._replace(player=0), GAMES, History(games[:1], more=False)))
        check(history(query._replace(page=MANY), GAMES, History(games, more=True)))


def test_the_odds(language):
    check(odds([(game, {}) for game in GAMES.values()], LONGEST_ID))
    check(odds([(game, summary_of(game).throws) for game in GAMES.values()], LONGEST_ID))
