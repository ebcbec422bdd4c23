"""One pass of stochastic gradient descent over the n-gram vectors."""

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.sentences.intrinsics import add_scaled, prefetch
from korean_cbow.sentences.pooling import add_rows
from korean_cbow.training.parts.fours import FOUR, four_at, fours_end


def scratch_for(offsets: np.ndarray, dim: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Room for two bags, and for a text's scores and signs."""
    kept = np.empty(2 * np.diff(offsets).max(initial=0) + 2, np.uint32)
    return kept, np.zeros((1, dim), np.float32), np.full(dim, -1, np.float32)


# Without reference counts: they are atomic, so each would wait for the rows being fetched. Such a
# kernel cannot allocate, hence the `scratch`.
@kernel(fastmath=True, _nrt=False)
def run_epoch(
    order: np.ndarray,
    rows: np.ndarray,
    offsets: np.ndarray,
    label_columns: np.ndarray,
    label_offsets: np.ndarray,
    text_weights: np.ndarray,
    anchors: np.ndarray,
    margins: np.ndarray,
    weights: np.ndarray,
    steps: np.ndarray,
    dense: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    bias: np.ndarray,
    bias_step: float,
    rates: tuple[float, float],
    dropout: float,
    random: np.uint64,
    mirrored: bool,
    scratch: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> None:
    """Lower each label's squared hinge loss on the texts in `order`, with n-grams left out.

    The vectors have an axis for each label, or one for the second of two labels. `steps` is how
    far each n-gram's vector may move, and the rate falls from the first of `rates` to the second.
    A text's margin is one unless `margins` has it.
    The bags past the labelled texts are held, by squared error, to the scores in `anchors`.
    With the same `random`, a `mirrored` pass leaves out other n-grams than a plain one.
    """
    dim, labelled, last = dense.shape[1], len(text_weights) - len(anchors), len(order) - 1
    # Texts come in random order, so each would begin by waiting for memory. Hence a text's bag is
    # drawn one turn early, into the other half of `kept`, and its rows are fetched meanwhile.
    kept, scores, signs = scratch
    next_start = next_stop = np.uint64(0)
    mirror = np.uint64(0xFFFFFFFF * mirrored)
    for done in range(-1 if len(order) else 0, len(order)):
        following, later = order[min(done + 1, last)], order[min(done + 2, last)]
        prefetch(offsets, order[min(done + 3, last)])
        prefetch(label_offsets, later)
        prefetch(text_weights, later)
        prefetch(label_columns, label_offsets[following])
        for ahead in range(offsets[later], offsets[later + 1] + 15, 16):
            prefetch(rows, ahead)
        start, stop = next_start, next_stop
        next_start = next_stop = np.uint64(0 if done & 1 else len(kept) // 2)
        bar = np.uint64((1 - dropout * (following < labelled)) * 2.0**32)
        for at in range(np.uint64(offsets[following]), np.uint64(offsets[following + 1])):
            kept[next_stop] = rows[at]
            draw = (random + at) * np.uint64(0x9E3779B97F4A7C15)
            draw = (draw ^ (draw >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
            next_stop += np.uint64((draw >> np.uint64(32)) ^ mirror < bar)
        for at in range(next_start, next_stop):
            prefetch(weights, kept[at])
            prefetch(dense, np.int64(kept[at]) * dim)

        for axis in range(dim):
            scores[0, axis] = 0
        squares = add_rows(kept[start:stop], weights, dense, starts, columns, values, scores, 0)
        if squares == 0:
            continue
        text = order[done]
        for at in range(label_offsets[text], label_offsets[text + 1]):
            if dim > 1 or label_columns[at] == 1:
                signs[label_columns[at] if dim > 1 else 0] = 1

        # Scaled so that, on average, the score is that of the whole text.
        keep = np.float32(1 - dropout * (text < labelled))
        scale = np.float32(1) / np.sqrt(squares * keep)
        rate = rates[0] + (rates[1] - rates[0]) * done / len(order)
        # At one, a step just closes the margin; a heavily weighted text must not overshoot.
        pace = np.float32(min(rate * text_weights[text] / 4, 1))
        margin = margins[text] if text < len(margins) else np.float32(1)
        if text < labelled:
            for axis in range(dim):
                shortfall = margin - signs[axis] * (scores[0, axis] * scale + bias[axis])
                scores[0, axis] = signs[axis] * min(max(shortfall, np.float32(0)), margin + margin)
        else:
            for axis in range(dim):
                score = scores[0, axis] * scale + bias[axis]
                scores[0, axis] = anchors[text - labelled, axis] - score
        moved = np.float32(0)
        for axis in range(dim):
            push = pace * scores[0, axis]
            bias[axis] += np.float32(bias_step) * push
            scores[0, axis], signs[axis] = push * scale * keep, -1
            moved += abs(push)
        if not moved:
            continue
        if dim == 1:
            push = scores[0, 0]
            for at in range(start, fours_end(start, stop), FOUR):
                for row in four_at(kept, at):
                    dense[row, 0] += steps[row] * push
            for row in kept[fours_end(start, stop) : stop]:
                dense[row, 0] += steps[row] * push
            continue
        for place in range(start, stop):
            row = kept[place]
            step = steps[row]
            if row < len(dense):
                add_scaled(dense, row, scores, 0, step)
            else:
                rare = row - len(dense)
                for at in range(np.uint64(starts[rare]), np.uint64(starts[rare + 1])):
                    values[at] += step * scores[0, columns[at]]
