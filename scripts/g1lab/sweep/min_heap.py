"""The search for the least heap in which a run finishes."""

from collections.abc import Callable

MB = 1 << 20
FIRST_GUESS_MB = 64
PRECISION = 0.01
# In a heap that barely fits, a run collects all the time; and a heap can be too small for the other flags.
TOO_SMALL = ("out_of_memory", "timed_out", "refused")
# These leave no figures, but the work had room.
LARGE_ENOUGH = ("ok", "no_cycle", "too_short")


def least_heap_mb(outcome_at: Callable[[int], str], limit_mb: int) -> tuple[str, int]:
    """Doubles the heap until it fits, then bisects. Returns "ok" and the size, or what ended the search and where."""
    too_small = fits = 0  # until one fits
    while not fits or fits - too_small > max(1, fits * PRECISION):
        size = (too_small + fits) // 2 if fits else min(2 * too_small or FIRST_GUESS_MB, limit_mb)
        outcome = outcome_at(size)
        if outcome in LARGE_ENOUGH:
            fits = size
        elif outcome in TOO_SMALL and size < limit_mb:
            too_small = size
        else:
            return outcome, size
    return "ok", fits
