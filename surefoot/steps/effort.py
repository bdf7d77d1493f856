"""How much work a plan gets. A page costs nothing to fetch, so the ceilings are those that honest work never meets."""

from dataclasses import dataclass
from math import ceil

from surefoot.model import Frame

MOST_LANES = 4
UNITS_A_REVIEWER = 125  # as many as are read while the critic works
AT_ONCE = 4


@dataclass(frozen=True)
class Effort:
    """Calls are new searches and new pages."""

    lanes: int
    calls: int  # for each lane
    critic_calls: int
    reviser_calls: int
    has_critic: bool = True

    @property
    def sources(self) -> int:
        return self.lanes * self.calls + self.critic_calls + self.reviser_calls


def effort(frame: Frame, parts: int, lanes: int, *, quick: bool = False) -> Effort:
    """For a plan of so many parts, in so many lanes."""
    has_critic = not (quick or frame.inline or frame.worker == "extractive" or "follow" in frame.options)
    if frame.options.get("fact"):
        return Effort(1, 10, 0, 0, has_critic=False)
    if is_small(frame) or frame.worker == "extractive":
        return Effort(lanes, 8, 6 if has_critic else 0, 6, has_critic)
    if quick:
        return Effort(1, 30, 0, 10, has_critic=False)
    return Effort(lanes, min(70 + 10 * ceil(max(parts, 1) / lanes), 120), 40 if has_critic else 0, 20, has_critic)


def is_small(frame: Frame) -> bool:
    return bool(frame.options.get("small_caps") or frame.config.get("small_caps"))


def estimate(frame: Frame, chosen: Effort, parts: int, *, more_workers: int = 0) -> tuple[tuple[int, int], int]:
    """Minutes, least and most, and the tokens that workers read and write, each counted once."""
    if frame.options.get("fact"):
        return (0, 1), 8_000
    size = 1 + min(parts, 8) / 8 / chosen.lanes
    minutes = size * (2.5 + (2.5 if chosen.has_critic else 1)) + 1.5 * (more_workers + (chosen.lanes > 1))
    tokens = size * (60_000 * chosen.lanes + 50_000 + 60_000 * chosen.has_critic) + 40_000 * more_workers
    return (round(minutes * 0.6), round(minutes * 1.5)), int(round(tokens, -4))
