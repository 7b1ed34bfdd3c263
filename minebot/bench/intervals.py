"""95% confidence intervals."""

import math

_Z = 1.959964


def rate_interval(won: int, games: int) -> tuple[float, float]:
    """Wilson's interval, which also holds near 0% and 100%."""
    if not games:
        return 0.0, 1.0
    centre = (won + _Z**2 / 2) / (games + _Z**2)
    half = _Z * math.sqrt(won * (games - won) / games + _Z**2 / 4) / (games + _Z**2)
    return centre - half if won else 0.0, centre + half if won < games else 1.0


def paired_interval(only_first: int, only_second: int, games: int) -> tuple[float, float]:
    """For the lead of one strategy over another on the same boards, by Agresti and Min."""
    first, second, total = only_first + 0.5, only_second + 0.5, games + 2
    lead = (first - second) / total
    half = _Z * math.sqrt(first + second - (first - second) ** 2 / total) / total
    return max(lead - half, -1.0), min(lead + half, 1.0)
