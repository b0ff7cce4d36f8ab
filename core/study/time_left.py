"""The progress of a study in words, with an estimate of the time that is left."""

from time import monotonic

from core.progress import Progress
from core.study.pieces import Piece, Work

MINUTES_FROM_SECONDS = 90


class StudyProgress:
    """Reports on the `work` that is left of a study with `total` pieces.

    A piece is taken to cost as much as its rows times its labels.
    """

    def __init__(self, progress: Progress, total: int, work: Work) -> None:
        self._progress = progress
        self._total = total
        self._costs_left = {piece: data.Y.size for piece, data in work}
        self._pieces_at_start = len(work)
        self._cost_at_start = sum(self._costs_left.values()) or 1
        self._start = monotonic()

    def within(self, piece: Piece) -> Progress:
        """For the steps inside one piece."""

        def report(share: float, doing: str) -> None:
            name = f"{piece.source.name}, fold {piece.source.fold}"
            self.report(f"{name}: {doing}", cost_under_way=share * self._costs_left[piece])

        return report

    def finish(self, piece: Piece) -> None:
        del self._costs_left[piece]
        self.report()

    def report(self, doing: str = "", cost_under_way: float = 0) -> None:
        pieces_left = len(self._costs_left)
        share_left = (sum(self._costs_left.values()) - cost_under_way) / self._cost_at_start
        text = f"{self._total - pieces_left:,} of {self._total:,} pieces"
        if pieces_left < self._pieces_at_start and share_left < 1:
            seconds = (monotonic() - self._start) * share_left / (1 - share_left)
            text += f", about {_duration(seconds)} left"
        text += f". {doing}." if doing else "."
        # A study that is resumed does not start from nothing.
        share = 1 - share_left * self._pieces_at_start / max(1, self._total)
        self._progress(min(1, max(0, share)), text)


def _duration(seconds: float) -> str:
    if seconds > MINUTES_FROM_SECONDS:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.0f} s"
