"""Which columns could hold the texts, by their names and by what they hold."""

from collections.abc import Sequence

from korean_cbow.tables.layout.names import (
    LABEL_NAMES,
    TEXT_NAMES,
    best_named,
    is_other_name,
    name_rank,
)
from korean_cbow.tables.layout.profile import Profile

_KOREAN = 0.3  # Korean goes before other languages. The share is low, for columns that mix them.
_MOST_RIVALS = 30  # Comparing all pairs of columns would be quadratic in the width.


class TextColumns:
    """The candidates among the `free` positions. An id, a date or a sure label is never one."""

    def __init__(self, names: Sequence[str], profiles: Sequence[Profile], free: list[int]) -> None:
        self._names, self._profiles = names, profiles
        self._free = [
            at
            for at in free
            if not is_other_name(names[at]) and name_rank(names[at], LABEL_NAMES[:1]) is None
        ]
        self.plausible = [at for at in self._free if profiles[at].may_be_text]

    def likely(self) -> list[int]:
        """A name counts for a column that is plausible, or where none is."""
        found, profiles = self._named_or_wordiest(), self._profiles
        is_sure = found and name_rank(self._names[found[0]], TEXT_NAMES) == 0
        if not self.plausible or (is_sure and not all(profiles[at].is_stock for at in found)):
            return found
        # Of reviews and canned replies, a weak name may be on either, and the content decides.
        kept = [at for at in found if is_sure or not profiles[at].is_stock]
        sentences = self._not_named_as_labels(self.plausible)
        if self._korean(kept):
            sentences = self._korean(sentences)
        rivals = sorted({*kept, *sentences}) or found
        return rivals if is_sure else self._undominated(rivals)

    def _named_or_wordiest(self) -> list[int]:
        names, profiles = self._names, self._profiles
        wordy = [at for at in self._free if profiles[at].is_wordy]
        wordy = [at for at in wordy if not profiles[at].is_checkbox] or wordy
        # A column called `review` that holds numbers is not the text, if another holds words.
        found, others = best_named(names, wordy, TEXT_NAMES), self._not_named_as_labels(wordy)
        found = found or best_named(names, self._free, TEXT_NAMES[:1]) or others or wordy
        found = [at for at in found if not profiles[at].is_tag] or found
        korean = self._korean(others)
        if set(found) & set(korean):
            found = [at for at in found if at in korean]
        elif translations := [at for at in korean if profiles[at].has_sentences]:
            return sorted(found + translations)
        return self._undominated(found)

    def _not_named_as_labels(self, positions: list[int]) -> list[int]:
        return [at for at in positions if name_rank(self._names[at], LABEL_NAMES) is None]

    def _korean(self, positions: list[int]) -> list[int]:
        return [at for at in positions if self._profiles[at].hangul > _KOREAN]

    def _undominated(self, found: list[int]) -> list[int]:
        rivals = [self._profiles[at] for at in found[:_MOST_RIVALS]]
        return [at for at in found if not any(_dominates(it, self._profiles[at]) for it in rivals)]


def _dominates(major: Profile, minor: Profile) -> bool:
    """Whether one column holds the texts, and the other only names or a few remarks.

    The ratios are rules of thumb; tests/tables/layout holds the files that they tell apart.
    """
    if major.distinct > 2 * minor.distinct:
        return minor.is_category or major.filled > 2 * minor.filled
    is_longer = major.length > 1.5 * minor.length and major.distinct >= 0.7 * minor.distinct
    return is_longer and not minor.has_sentences
