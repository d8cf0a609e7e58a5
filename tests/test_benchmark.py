from click.testing import CliRunner

from benchmarks.__main__ import main
from benchmarks.features.timing import Feature, Timing, table


def test_the_benchmark_times_a_command_at_both_sizes():
    result = CliRunner().invoke(main, ["classes", "--scale", "0.05"])
    assert result.exit_code == 0, result.output
    assert "| classes | command | 2 pages | 15 pages |" in result.stdout


def test_a_slow_page_and_growth_past_the_input_are_flagged():
    page, work = Feature("page", "site"), Feature("work", "site")
    usual = {page: Timing("", 0.05, limit=0.1), work: Timing("", 1)}
    *_, slow, growing = table(usual, {page: Timing("", 0.2), work: Timing("", 30)})
    assert slow.endswith("| 4.0 | over 100 ms |")
    assert growing.endswith("| 30.0 | grows faster than its input |")
