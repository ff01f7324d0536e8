"""The paper's comparison methods, as imbalanced-learn and scikit-learn provide them."""

import numpy as np
from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.ensemble import BalancedBaggingClassifier, EasyEnsembleClassifier, RUSBoostClassifier
from imblearn.over_sampling import ADASYN, SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import BaseEstimator
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier

from benchmarks.ldfr.data import Split
from benchmarks.ldfr.variants import Flags
from faultcast.models.scorers.ldfr.embedding import Scaler


def rebalancing(split: Split) -> Flags:
    """Six samplers before a forest of 10 trees, two baggers, a cost-weighted forest and PLS."""
    labels, seed = split.train.labels, split.train.seed
    scaler = Scaler.fit(split.train.metrics)
    train, test = scaler.apply(split.train.metrics), scaler.apply(split.test)
    neighbours = min(5, int(labels.sum()) - 1)
    smote = SMOTE(k_neighbors=neighbours, random_state=seed)
    samplers = {
        "rus": RandomUnderSampler(random_state=seed),
        "ros": RandomOverSampler(random_state=seed),
        "smote": smote,
        "adasyn": ADASYN(n_neighbors=neighbours, random_state=seed),
        "smote-enn": SMOTEENN(smote=smote),
        "smote-tomek": SMOTETomek(smote=smote),
    }
    flags = {}
    for name, sampler in samplers.items():
        try:
            sample = sampler.fit_resample(train, labels)
        except ValueError as error:
            if "No samples will be generated" not in str(error):
                raise
            sample = train, labels  # ADASYN, on a set that is nearly balanced already
        flags[name] = RandomForestClassifier(10, random_state=seed).fit(*sample).predict(test)
    flags["pls"] = PLSRegression(scale=False).fit(train, labels).predict(test) > labels.mean()
    ensembles = {
        "bagging": BaggingClassifier(),
        "balanced-bagging": BalancedBaggingClassifier(),
        "cost-forest": RandomForestClassifier(10, class_weight="balanced"),
    }
    return flags | _flags(split, ensembles)


def boosting(split: Split) -> Flags:
    boosters = {
        "adaboost": AdaBoostClassifier(),
        "rusboost": RUSBoostClassifier(),
        "easy-ensemble": EasyEnsembleClassifier(),
    }
    return _flags(split, boosters)


def _flags(split: Split, classifiers: dict[str, BaseEstimator]) -> Flags:
    return {name: _fit_and_flag(split, classifier) for name, classifier in classifiers.items()}


def _fit_and_flag(split: Split, classifier: BaseEstimator) -> np.ndarray:
    classifier.set_params(random_state=split.train.seed)
    try:
        classifier.fit(split.train.metrics, split.train.labels)
    except ValueError as error:
        if "worse than random" not in str(error):
            raise
        return np.zeros(len(split.test), dtype=bool)  # a booster with no usable first stump
    return np.asarray(classifier.predict(split.test))
