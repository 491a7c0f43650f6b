from bot.__main__ import main
from bot.strategy.puzzles import dealing
from bot.strategy.puzzles.habits import HABITS


def test_the_command_scores_each_habit_the_same_for_the_same_seed(solved_cache, monkeypatch, capsys):
    monkeypatch.setenv("CACHE_DIR", str(solved_cache))
    monkeypatch.setattr(dealing, "GAMES", 4)
    tables = []
    for _ in range(2):
        assert main(["puzzles", "--days", "2"]) == 0
        tables.append(capsys.readouterr().out.splitlines()[1:])
    assert tables[0] == tables[1]
    overall = {line[:28].strip(): line[28:].split()[0] for line in tables[0]}
    assert set(HABITS) < set(overall)
    assert overall["puzzles"] == "10"
