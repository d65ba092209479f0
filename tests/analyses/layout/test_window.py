from itertools import combinations

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from bibclust.analyses.layout.window import Window, fit_labels, level_in_view

WINDOW = Window(x=0, y=0, scale=0.002, width=1000, height=500)


def places(rows):
    names = ["level", "size", "label", "x", "y"]
    return pl.DataFrame(rows, names, orient="row").with_row_index("cluster_id")


def test_a_window_around_points_holds_them_all():
    points = pl.DataFrame({"x": [-1.0, 3.0], "y": [0.0, 1.0]})
    window = Window.around(points, 800, 600)
    assert (window.x, window.y) == (1, 0.5)
    assert points.filter(window.holds).height == 2
    assert window.x_range[1] < 3.5


def test_of_two_colliding_minor_labels_the_larger_cluster_keeps_its_own():
    rows = [(0, 50, "small", 0.01, 0.0), (0, 90, "large", 0.0, 0.0), (0, 20, "far", 0.5, 0.0)]
    assert [label.lines for label in fit_labels(places(rows), WINDOW, 1)] == [("large",), ("far",)]


def test_a_major_label_steps_aside():
    labels = fit_labels(places([(0, 9, "large", 0.0, 0.0), (0, 5, "small", 0.0, 0.03)]), WINDOW, 0)
    assert [(label.lines, round(label.y, 3)) for label in labels] == [
        (("large",), 0),
        (("small",), 0.062),
    ]


def test_the_level_grows_finer_with_the_zoom():
    fine = [(0, 5, f"fine {n}", n / 50 - 0.99, 0.0) for n in range(100)]
    table = places([(1, 250, "left", -0.5, 0.0), (1, 250, "right", 0.5, 0.0), *fine])
    assert level_in_view(table, WINDOW) == 1
    assert level_in_view(table, Window(0, 0, 0.0002, 1000, 500)) == 0


@given(
    st.lists(
        st.tuples(st.floats(-1.2, 1.2), st.floats(-0.6, 0.6), st.text("aW地 ", min_size=1)),
        min_size=1,
    )
)
def test_labels_never_collide_or_leave_the_window(points):
    table = places([(0, 1, f"n{text}", x, y) for x, y, text in points])
    boxes = [(label.x, label.y, label.across, label.up) for label in fit_labels(table, WINDOW, 0)]
    assert all(abs(x) + wide <= 1 and abs(y) + high <= 0.5 for x, y, wide, high in boxes)
    for a, b in combinations(boxes, 2):
        assert abs(a[0] - b[0]) >= a[2] + b[2] or abs(a[1] - b[1]) >= a[3] + b[3]
