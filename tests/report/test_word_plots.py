from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from korean_cbow.report.canvas import styled
from korean_cbow.report.word_plots import word_map


@pytest.mark.parametrize("spread", [0, 1])
def test_labels_stay_apart_and_inside_while_distances_keep_their_ratios(spread):
    points = spread * np.random.default_rng(0).standard_t(2, (80, 2))
    words = ["단어" * (1 + number % 4) + str(number) for number in range(len(points))]
    figure = word_map(pd.DataFrame(points, words, ["x", "y"]))
    figure.set_dpi(160)  # As it is saved.
    (axes,) = figure.axes
    with styled():
        figure.draw_without_rendering()
        boxes = [label.get_window_extent() for label in axes.texts]
    assert [label.get_text() for label in axes.texts] == words
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    drawn, given = pdist(axes.collections[-1].get_offsets()), pdist(points)
    np.testing.assert_allclose(drawn * given.max(), given * drawn.max())
