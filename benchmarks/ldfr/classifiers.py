"""The paper's five other final classifiers, with the settings of its Table 2."""

from typing import Self

import numpy as np
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

SMALLEST_BANDWIDTH = 1e-3  # a unit that never fires has no spread


class KernelNaiveBayes:
    """Naive Bayes with a Gaussian kernel density for each class and column."""

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> Self:
        self._clean, self._defective = rows[~labels], rows[labels]
        return self

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return _log_joint(rows, self._defective) > _log_joint(rows, self._clean)


def _log_joint(rows: np.ndarray, members: np.ndarray) -> np.ndarray:
    """log P(row, class), less a constant. Bandwidths follow Scott's rule."""
    count = len(members)
    bandwidth = np.maximum(members.std(axis=0) * count**-0.2, SMALLEST_BANDWIDTH)
    distance = (rows[:, None] - members) / bandwidth  # [rows, members, columns]
    densities = logsumexp(-(distance**2) / 2, axis=1) - np.log(count * bandwidth)
    return np.asarray(np.log(count) + densities.sum(axis=1))


def classify(
    train: np.ndarray, labels: np.ndarray, test: np.ndarray, seed: int
) -> dict[str, np.ndarray]:
    classifiers = {
        "nb": KernelNaiveBayes(),
        "lr": LogisticRegression(),
        "dt": DecisionTreeClassifier(min_samples_split=2, random_state=seed),
        "nn": KNeighborsClassifier(n_neighbors=8),
        "svm": SVC(C=1, kernel="rbf"),
    }
    return {name: model.fit(train, labels).predict(test) for name, model in classifiers.items()}
