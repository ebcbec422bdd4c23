"""A summary in plain sentences, the same in a terminal and on a page."""

from collections.abc import Iterator
from typing import NamedTuple

from korean_cbow.analysis.summary.changes import Change
from korean_cbow.analysis.summary.result import Group, Summary
from korean_cbow.messages import Joined, Message
from korean_cbow.text.sentiments import NEGATIVE, sentiment_of

SHOWN_THEMES, SHOWN_CHANGES = 10, 10
_NAMED_THEMES = 3


class Shown(NamedTuple):
    groups: list[Group]
    note: Message | None  # If some are left out.


def findings(summary: Summary) -> list[Message]:
    """How much, about what, and what changed."""
    label, overall = summary.labels[0], summary.overall
    share = Message(
        "{label} is {share:.1%} of {rows:,} texts (95% interval {ends[0]:.1%} to {ends[1]:.1%}).",
        label=label,
        share=overall.shares[label],
        rows=overall.rows,
        ends=overall.intervals[label],
    )
    return [share, _themes(summary), _news(summary)]


def change_sentence(change: Change) -> Message:
    facts = {"name": change.name, "label": change.label}
    what = {
        "label": Message("the share of {label}", label=change.label),
        "group": Message("the share of {label} for {name}", **facts),
        "theme": Message("the {label} theme “{name}”", **facts),
    }[change.kind]
    if change.after > change.before:
        return Message(
            "In {it.period}, {what} rose from {it.before:.1%} to {it.after:.1%}.",
            it=change,
            what=what,
        )
    return Message(
        "In {it.period}, {what} fell from {it.before:.1%} to {it.after:.1%}.", it=change, what=what
    )


def share_notes(summary: Summary) -> Iterator[Message]:
    if summary.is_corrected:
        yield Message(
            "Shares are corrected for the model's mistakes. The counts are not, and overstate a "
            "rare label."
        )
    if unlabelled := summary.rows - summary.overall.rows:
        yield Message("Rows with no label, which count in no share: {n:,}", n=unlabelled)


def shown_groups(summary: Summary, most: int) -> dict[str, Shown]:
    """For each column, some of its groups, ordered by the share of the first label."""
    by_column: dict[str, list[Group]] = {}
    for group in summary.groups:
        by_column.setdefault(group.column, []).append(group)
    return {column: _chosen(groups, summary, most) for column, groups in by_column.items()}


def shown_periods(summary: Summary, most: int) -> Shown:
    periods = summary.periods
    cut = Message("The last {shown} of {all:,} periods.", shown=most, all=len(periods))
    return Shown(periods[-most:], cut if periods[most:] else None)


def _chosen(groups: list[Group], summary: Summary, most: int) -> Shown:
    """Up to half are those clearly above the whole file, as a small shop with many complaints."""
    label = summary.labels[0]
    lows = {at: group.found.intervals[label][0] for at, group in enumerate(groups)}
    above = [at for at in lows if lows[at] > summary.shares[label]]
    first = sorted(above, key=lambda at: -lows[at])[: most // 2]
    chosen = [groups[at] for at in sorted(list(dict.fromkeys([*first, *lows]))[:most])]
    cut = Message(
        "{shown} of {all:,} groups: the clearly highest in {label}, and the largest.",
        shown=most,
        all=len(groups),
        label=label,
    )
    chosen.sort(key=lambda it: -it.found.shares[label])
    return Shown(chosen, cut if groups[most:] else None)


def _themes(summary: Summary) -> Message:
    label = summary.labels[0]
    if not (themes := summary.themes_of(label)[:_NAMED_THEMES]):
        return Message("No theme recurs among the texts of {label}.", label=label)
    named = Joined(", ", items=[f"“{theme.name}” ({theme.rows:,})" for theme in themes])
    if sentiment_of(label) == NEGATIVE:
        return Message("The commonest complaints are {themes}.", themes=named)
    return Message("The commonest themes of {label} are {themes}.", label=label, themes=named)


def _news(summary: Summary) -> Message:
    if summary.changes:
        return change_sentence(summary.changes[0])
    if summary.periods[1:]:
        return Message("Nothing rose or fell by more than chance would explain.")
    return Message("With no dates from two periods, changes cannot be told.")
