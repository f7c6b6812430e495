"""Pipelines exported by skl2onnx give onnxruntime's answers."""

import numpy as np
import pytest
from skl2onnx import to_onnx
from skl2onnx.common.data_types import DictionaryType, FloatTensorType, StringTensorType
from sklearn import (
    calibration,
    cluster,
    compose,
    decomposition,
    discriminant_analysis,
    ensemble,
    feature_extraction,
    feature_selection,
    gaussian_process,
    impute,
    linear_model,
    mixture,
    multiclass,
    multioutput,
    naive_bayes,
    neighbors,
    neural_network,
    preprocessing,
    svm,
    tree,
)
from sklearn.base import clone
from sklearn.feature_extraction import text
from sklearn.pipeline import make_pipeline, make_union

from tests.support.oracle import assert_matches_onnxruntime

pytestmark = pytest.mark.filterwarnings("ignore")

RNG = np.random.default_rng(0)
TRAIN, TEST = abs(RNG.normal(size=(2, 90, 5))).astype(np.float32)
TARGET = TRAIN @ [1, -2, 0.5, 0, 1] + RNG.normal(size=len(TRAIN)) / 4
BINARY = (np.median(TARGET) < TARGET) * 4 + 3
NAMES = np.array(["low", "mid", "high"])[np.digitize(TARGET, np.quantile(TARGET, [0.33, 0.66]))]
FEW = {"n_estimators": 6}

CLASSIFIERS = [
    tree.DecisionTreeClassifier(),
    ensemble.RandomForestClassifier(**FEW),
    ensemble.ExtraTreesClassifier(**FEW),
    ensemble.GradientBoostingClassifier(**FEW),
    ensemble.HistGradientBoostingClassifier(max_iter=4),
    ensemble.AdaBoostClassifier(n_estimators=3),
    ensemble.BaggingClassifier(n_estimators=3),
    linear_model.LogisticRegression(),
    linear_model.RidgeClassifier(),
    linear_model.SGDClassifier(loss="modified_huber"),
    svm.LinearSVC(),
    svm.SVC(),
    svm.SVC(kernel="poly", probability=True),
    svm.NuSVC(kernel="linear", probability=True),
    neighbors.KNeighborsClassifier(weights="distance"),
    naive_bayes.GaussianNB(),
    naive_bayes.MultinomialNB(),
    naive_bayes.BernoulliNB(binarize=0.5),
    discriminant_analysis.LinearDiscriminantAnalysis(),
    neural_network.MLPClassifier((8,), max_iter=10),
    multiclass.OneVsRestClassifier(linear_model.LogisticRegression()),
    calibration.CalibratedClassifierCV(naive_bayes.GaussianNB(), cv=2),
]
OTHERS = [
    ensemble.RandomForestRegressor(**FEW),
    ensemble.GradientBoostingRegressor(**FEW),
    ensemble.HistGradientBoostingRegressor(max_iter=4),
    ensemble.AdaBoostRegressor(n_estimators=3),
    ensemble.IsolationForest(n_estimators=2),
    ensemble.VotingRegressor([("a", linear_model.Ridge()), ("b", tree.DecisionTreeRegressor())]),
    linear_model.LinearRegression(),
    linear_model.BayesianRidge(),
    svm.SVR(),
    svm.OneClassSVM(),
    neighbors.KNeighborsRegressor(),
    neighbors.LocalOutlierFactor(novelty=True),
    gaussian_process.GaussianProcessRegressor(alpha=1.0, optimizer=None),
    cluster.KMeans(3),
    mixture.GaussianMixture(2),
    decomposition.PCA(3),
    feature_selection.SelectKBest(feature_selection.f_regression, k=2),
    preprocessing.PolynomialFeatures(),
    preprocessing.KBinsDiscretizer(3, encode="onehot-dense"),
    make_pipeline(preprocessing.RobustScaler(), preprocessing.Normalizer("max"), preprocessing.Binarizer()),
    make_union(
        preprocessing.MinMaxScaler(), preprocessing.PowerTransformer(), preprocessing.Normalizer("l1")
    ),
    compose.make_column_transformer((preprocessing.StandardScaler(), [0, 3]), ("passthrough", [1])),
]


def check(estimator, train, target, test, **export):
    np.random.seed(0)  # what estimators draw from when they have no random_state
    fitted = clone(estimator).fit(train, target)
    sample = None if "initial_types" in export else test[:1]
    model = to_onnx(fitted, sample, target_opset={"": 18, "ai.onnx.ml": 3}, **export)
    assert_matches_onnxruntime(model, {model.graph.input[0].name: test}, atol=1e-4)


def name(estimator):
    return type(estimator).__name__


@pytest.mark.parametrize("target", [BINARY, NAMES], ids=["binary", "three names"])
@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=name)
def test_classifiers(estimator, target):
    check(estimator, TRAIN, target, TEST)


@pytest.mark.parametrize("estimator", OTHERS, ids=name)
def test_regressors_and_transformers(estimator):
    check(estimator, TRAIN, TARGET, TEST)


@pytest.mark.parametrize(
    ("estimator", "target", "options"),
    [
        (ensemble.RandomForestClassifier(**FEW), NAMES, {"zipmap": False}),
        (ensemble.RandomForestClassifier(**FEW), BINARY, {"zipmap": "columns"}),
        (ensemble.GradientBoostingClassifier(**FEW), BINARY, {"zipmap": False, "raw_scores": True}),
        (linear_model.LogisticRegression(), BINARY, {"zipmap": False, "raw_scores": True}),
        (tree.DecisionTreeRegressor(max_depth=4), TARGET, {"decision_leaf": True, "decision_path": True}),
        (neighbors.KNeighborsRegressor(), TARGET, {"optim": "cdist"}),
        (ensemble.ExtraTreesRegressor(**FEW), TRAIN[:, :2], None),
        (multioutput.MultiOutputClassifier(svm.SVC()), np.c_[BINARY, BINARY[::-1]], {"zipmap": False}),
    ],
    ids=lambda value: name(value) if hasattr(value, "fit") else "",
)
def test_export_options(estimator, target, options):
    check(estimator, TRAIN, target, TEST, options=options)


@pytest.mark.parametrize(
    "estimator",
    [
        ensemble.HistGradientBoostingRegressor(max_iter=4),
        make_pipeline(impute.SimpleImputer(), linear_model.Ridge()),
        impute.KNNImputer(),
    ],
    ids=name,
)
def test_missing_values(estimator):
    train, test = (np.where(x < 0.1, np.float32("nan"), x) for x in (TRAIN, TEST))
    check(estimator, train, TARGET, test)


@pytest.mark.parametrize("estimator", [linear_model.Ridge(), preprocessing.StandardScaler()], ids=name)
def test_doubles(estimator):
    check(estimator, TRAIN.astype(np.float64), TARGET, TEST.astype(np.float64))


@pytest.mark.parametrize("dtype", [np.int64, str])
@pytest.mark.parametrize(
    "encoder",
    [
        preprocessing.OneHotEncoder(handle_unknown="ignore"),
        preprocessing.OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1),
    ],
    ids=name,
)
def test_encoders(encoder, dtype):
    train, test = ((x * 2).astype(np.int64).astype(dtype) for x in (TRAIN, TEST))
    check(encoder, train, None, test)


WORDS = ["The", "cat", "sat", "on", "a", "mat.", "Dogs", "don't,", "café", "42"]
DOCUMENTS = np.array([" ".join(RNG.choice(WORDS, length % 9)) for length in range(2 * len(TRAIN))], object)


@pytest.mark.parametrize(
    "vectorizer",
    [
        text.CountVectorizer(),
        text.CountVectorizer(binary=True, stop_words=["the", "on"]),
        text.TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        text.TfidfVectorizer(analyzer="char", ngram_range=(1, 2)),
    ],
    ids=name,
)
def test_text(vectorizer):
    check(
        make_pipeline(vectorizer, linear_model.LogisticRegression()),
        DOCUMENTS[: len(TRAIN)],
        NAMES,
        DOCUMENTS[len(TRAIN) :, None],
        initial_types=[("text", StringTensorType([None, 1]))],
        options={type(vectorizer): {"locale": "C"}},
    )


def test_feature_hasher():
    words = RNG.choice(WORDS, (20, 1)).astype(object)
    hasher = feature_extraction.FeatureHasher(8, input_type="string", dtype=np.float32)
    check(hasher, words, None, words, initial_types=[("words", StringTensorType([None, 1]))])


def test_dict_vectorizer():
    check(
        make_pipeline(feature_extraction.DictVectorizer(sparse=False), linear_model.Ridge()),
        [dict(zip("abcde", row)) for row in TRAIN],
        TARGET,
        {"d": 1.5, "a": 2.0, "unseen": 1.0},
        initial_types=[("features", DictionaryType(StringTensorType([1]), FloatTensorType([1])))],
    )
