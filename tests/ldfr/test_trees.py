import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from faultcast.models.trees.arrays import WALKS_AT_ONCE, DecisionTree, Trees

STUMP = DecisionTree(
    *map(np.array, ([1, -2, -2], [0.5, 0, 0], [1, -1, -1], [2, -1, -1], [0, 10, 20]))
)
LEAF = DecisionTree(*map(np.array, ([-2], [0], [-1], [-1], [3])))


def test_a_row_on_the_threshold_goes_left():
    rows = np.array([[9, 0.4], [9, 0.5], [9, 0.6]])
    assert Trees.join([STUMP, LEAF, STUMP]).total(rows).tolist() == [23, 23, 43]


def test_no_rows_give_no_totals():
    assert Trees.join([STUMP]).total(np.empty((0, 2))).shape == (0,)


def test_rows_past_one_chunk_keep_their_order():
    rows = np.random.default_rng(0).random((WALKS_AT_ONCE + 7, 2))
    expected = np.where(rows[:, 1] <= 0.5, 13, 23)
    np.testing.assert_array_equal(Trees.join([LEAF, STUMP]).total(rows), expected)


def test_trees_survive_an_npz_file(tmp_path):
    np.savez(tmp_path / "trees.npz", other=np.zeros(1), **Trees.join([STUMP, LEAF]).to_arrays())
    with np.load(tmp_path / "trees.npz") as arrays:
        assert Trees.from_arrays(arrays).total(np.array([[0, 1]])).tolist() == [23]


@given(seed=st.integers(0, 1000), depths=st.lists(st.integers(1, 20), min_size=1, max_size=3))
def test_totals_are_those_of_scikit_learn(seed, depths):
    rng = np.random.default_rng(seed)
    rows, target = rng.normal(size=(200, 3)).astype(np.float32), rng.normal(size=100)
    fitted = [DecisionTreeRegressor(max_depth=d).fit(rows[:100], target) for d in depths]
    trees = Trees.join(
        [
            DecisionTree(
                t.feature, t.threshold, t.children_left, t.children_right, t.value[:, 0, 0]
            )
            for t in (tree.tree_ for tree in fitted)
        ]
    )
    np.testing.assert_allclose(trees.total(rows), sum(tree.predict(rows) for tree in fitted))
