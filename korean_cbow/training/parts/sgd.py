"""One pass of stochastic gradient descent over the n-gram vectors."""

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.sentences.intrinsics import add_scaled, prefetch
from korean_cbow.sentences.pooling import add_rows


@kernel(fastmath=True)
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
) -> None:
    """Lower each label's squared hinge loss on the texts in `order`, with n-grams left out.

    The vectors have an axis for each label, or one for the second of two labels. `steps` is how
    far each n-gram's vector may move, and the rate falls from the first of `rates` to the second.
    A text's margin is one unless `margins` has it.
    The bags past the labelled texts are held, by squared error, to the scores in `anchors`.
    """
    dim, labelled = dense.shape[1], len(text_weights) - len(anchors)
    longest = 0
    for text in order:
        longest = max(longest, offsets[text + 1] - offsets[text])
    kept = np.empty(longest + 1, np.uint32)
    scores, signs = np.empty((1, dim), np.float32), np.empty(dim, np.float32)
    for done, text in enumerate(order):
        # Texts come in random order, so each would otherwise begin by waiting for memory.
        later, following = (
            order[min(done + 2, len(order) - 1)],
            order[min(done + 1, len(order) - 1)],
        )
        prefetch(offsets, later)
        prefetch(label_offsets, later)
        prefetch(text_weights, later)
        prefetch(label_columns, label_offsets[following])
        for ahead in range(offsets[following], offsets[following + 1] + 15, 16):
            prefetch(rows, ahead)
        keep = np.float32(1 - dropout * (text < labelled))
        count, bar = np.uint64(0), np.uint64(keep * 2.0**32)
        for at in range(np.uint64(offsets[text]), np.uint64(offsets[text + 1])):
            kept[count] = rows[at]
            draw = (random + at) * np.uint64(0x9E3779B97F4A7C15)
            draw = (draw ^ (draw >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
            count += np.uint64(draw >> np.uint64(32) < bar)
        bag = kept[:count]
        for axis in range(dim):
            scores[0, axis], signs[axis] = 0, -1
        squares = add_rows(bag, weights, dense, starts, columns, values, scores, 0)
        if squares == 0:
            continue
        for at in range(label_offsets[text], label_offsets[text + 1]):
            if dim > 1 or label_columns[at] == 1:
                signs[label_columns[at] if dim > 1 else 0] = 1

        # Scaled so that, on average, the score is that of the whole text.
        scale = np.float32(1) / np.sqrt(squares * keep)
        rate = rates[0] + (rates[1] - rates[0]) * done / len(order)
        # At one, a step just closes the margin; a heavily weighted text must not overshoot.
        pace = np.float32(min(rate * text_weights[text] / 4, 1))
        moved, margin = False, margins[text] if text < len(margins) else np.float32(1)
        for axis in range(dim):
            score = scores[0, axis] * scale + bias[axis]
            if text < labelled:
                shortfall = margin - signs[axis] * score
                push = pace * signs[axis] * min(max(shortfall, np.float32(0)), margin + margin)
            else:
                push = pace * (anchors[text - labelled, axis] - score)
            bias[axis] += np.float32(bias_step) * push
            scores[0, axis] = push * scale * keep
            moved |= push != 0
        if not moved:
            continue
        if dim == 1:
            for row in bag:
                dense[row, 0] += steps[row] * scores[0, 0]
            continue
        for row in bag:
            step = steps[row]
            if row < len(dense):
                add_scaled(dense, row, scores, 0, step)
            else:
                rare = row - len(dense)
                for at in range(np.uint64(starts[rare]), np.uint64(starts[rare + 1])):
                    values[at] += step * scores[0, columns[at]]
