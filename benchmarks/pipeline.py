"""The rival: a `clark` model run from text to risk by Arrow, NumPy, SciPy and ONNX Runtime.

It is given an easier job than pyfluency. It is told beforehand what each distinct response means,
so it folds, splits and corrects no text, and its tables cover only those responses. It refuses no
list and returns a bare array.
"""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from onnx import TensorProto, helper
from onnxruntime import InferenceSession, SessionOptions
from scipy.sparse import csr_array
from scipy.special import expit

import pyfluency as pf
from pyfluency.learn.ica import project_lists
from pyfluency_kernels import forest as layout

SCORES = [
    *("n_responses", "n_correct", "n_repetitions", "n_intrusions", "n_unrecognized"),
    *("cluster_size", "n_switches", "generalized_clustering", "generalized_switching"),
]
# Lists of one length are scored together, in blocks of this many pairs, which fit the cache.
PAIRS_PER_BLOCK = 1 << 17
PLAIN_REASONS = ["inflection", "alias", "spelling corrected"]


def plain_lists(scorer: pf.Scorer, lists: pf.Lists) -> pf.Lists:
    """The lists that a table of responses can score: each response is one word, out of context."""
    words = scorer.words(lists.responses)
    plain = words.reason.isna() | words.reason.isin(PLAIN_REASONS)
    plain = (plain & (words.status != "aside")).to_numpy()
    owners = words.participant.astype(int).to_numpy() - 1
    lengths = pc.list_value_length(lists.responses).to_numpy()
    counts = [np.bincount(rows, minlength=len(lists)) for rows in (owners, owners[plain])]
    readable = scorer.score(lists, "counts").unreadable.to_numpy() == 0
    return lists.take(np.flatnonzero(readable & (counts[0] == lengths) & (counts[1] == lengths)))


class Pipeline:
    def __init__(self, scorer: pf.Scorer, vocabulary: pa.Array) -> None:
        task, self.predictor = scorer.parts.tasks[0], scorer.parts.predictor
        known = scorer.words(
            [["cat", "cow", "pig", "owl", word] for word in vocabulary.to_pylist()]
        )
        known = known[4::5].replace({"status": {"repetition": "correct"}})
        self.vocabulary = vocabulary
        self.intrudes = (known.status == "intrusion").to_numpy()
        kinds = known.subcategories.str.get_dummies("; ").to_numpy(np.uint64)
        assert kinds.shape[1] <= 64
        self.masks = kinds @ (np.uint64(1) << np.arange(kinds.shape[1], dtype=np.uint64))
        # Words are numbered from 1, and 0 stands for any response that earns no credit.
        member = (known.status == "correct").to_numpy()
        names, firsts, numbers = np.unique(known.word[member].to_numpy(str), True, True)
        self.words, self.n_words = np.zeros(len(known), np.int32), len(names) + 1
        self.words[member] = numbers + 1

        entry_of = {name: entry for entry, name in enumerate(scorer.entries())}
        entries, masks = np.array([entry_of[name] for name in names]), self.masks[member][firsts]
        a, b = np.nonzero(~np.eye(len(names), dtype=bool))
        # A list of just two words has a proximity of one half.
        pairs = np.column_stack([entries[a], entries[b]]).astype(np.int32).ravel()
        starts, positions = np.arange(len(a) + 1) * 2, np.tile(np.int32([0, 1]), len(a))
        loadings = 2 * project_lists(task.projection, (starts, pairs, positions, np.diff(starts)))
        related = masks[a] & masks[b] != 0
        self.tables = np.zeros((self.n_words**2, loadings.shape[1] + 2))
        self.tables[(a + 1) * self.n_words + b + 1] = np.column_stack([related, ~related, loadings])
        self.related = self.tables[:, 0].astype(np.uint8)

        self.names = SCORES + [f"ica_{i + 1:02}" for i in range(loadings.shape[1])]
        places = scorer.score_names()
        self.inputs = [self.names.index(places[i]) for i in self.predictor.features.inputs]
        (self.member,) = self.predictor.members
        self.session = onnx_session(self.member.learner)

    def scores(self, lists: pa.ListArray) -> np.ndarray:
        """[list, score], as `names`."""
        responses = pc.index_in(lists.flatten(), self.vocabulary).to_numpy()
        offsets = lists.offsets.to_numpy()
        lengths, out = np.diff(offsets), np.empty((len(lists), len(self.names)))
        for n in np.unique(lengths).tolist():
            rows = np.flatnonzero(lengths == n)
            for block in np.array_split(rows, len(rows) * n * n // 2 // PAIRS_PER_BLOCK + 1):
                with np.errstate(invalid="ignore", divide="ignore"):
                    out[block] = self._block(responses[offsets[block] + np.arange(n)[:, None]])
        return out

    def _block(self, responses: np.ndarray) -> np.ndarray:
        """Scores from [position, list]."""
        n, n_lists = responses.shape
        words, masks = self.words[responses], self.masks[responses]
        members = np.count_nonzero(words, axis=0)
        for i in range(1, n):
            words[i] *= (words[:i] != words[i]).all(axis=0)
        correct, intrusions = np.count_nonzero(words, axis=0), self.intrudes[responses].sum(axis=0)
        outside = n - members

        sizes, shared = np.zeros(masks.shape, np.int16), masks
        for step in range(1, n):
            shared = shared[:-1] & masks[step:]
            if not shared.any():
                break
            sizes[:-step] += shared != 0
        maximal = np.diff(sizes, axis=0, prepend=np.int16(0)) >= 0
        clusters = maximal.sum(axis=0)

        first, second = np.triu_indices(n, 1)
        pairs = (words * np.int32(self.n_words))[first] + words[second]
        related = self.related.take(pairs).sum(axis=0, dtype=np.int32)
        starts = np.arange(n_lists + 1, dtype=np.int32) * len(first)
        proximities = (np.tile(1 - (second - first) / n, n_lists), pairs.T.ravel(), starts)
        sums = csr_array(proximities, (n_lists, len(self.tables))) @ self.tables
        sums[:, 0] /= related
        sums[:, 1] /= correct * (correct - 1) // 2 - related
        counts = [np.full(n_lists, n), correct, members - correct, intrusions, outside - intrusions]
        size = (sizes * maximal).sum(axis=0) / clusters
        return np.column_stack([*counts, size, clusters - 1, sums])

    def risks(self, lists: pa.ListArray) -> np.ndarray:
        predictor, features, scores = self.predictor, self.predictor.features, self.scores(lists)
        X, rooted = scores[:, self.inputs], features.roots != 0
        X[:, rooted] = np.sqrt(X[:, rooted])
        X = (X.clip(features.lows, features.highs) - features.centers) / features.scales
        X = np.where(np.isnan(X), features.fills, X)[:, self.member.columns].astype(np.float32)
        votes = self.session.run(None, {"X": X})[0][:, 0].astype(float)
        share = self.member.weight * votes / (len(self.member.learner.tree_starts) - 1)
        log_odds = np.log((share + predictor.softness) / (1 - share + predictor.softness))
        return expit(predictor.intercepts[0] + predictor.slopes[0] * log_odds)


def onnx_session(forest: layout.Forest) -> Any:
    """The same trees, as the sum of their votes for the last class, on one thread."""
    nodes = forest.nodes.astype(np.int64)
    inputs, keys = nodes & 0xFFFF, nodes >> layout.KEY_SHIFT & layout.MAX_KEY
    trees = np.repeat(np.arange(len(forest.tree_starts) - 1), np.diff(forest.tree_starts))
    roots, leaf = forest.tree_starts[trees].astype(np.int64), inputs == 0
    numbers, left = np.arange(len(nodes)) - roots, (nodes >> layout.CHILD_SHIFT) - roots
    features = np.maximum(inputs // 2 - 1, 0)
    thresholds = forest.thresholds[
        (forest.feature_starts[features] + layout.MAX_KEY - keys) * ~leaf
    ]
    votes = forest.shares[1::2][keys[leaf]] if len(forest.shares) else keys[leaf]
    attributes = {
        "nodes_treeids": trees,
        "nodes_nodeids": numbers,
        "nodes_featureids": features,
        "nodes_values": thresholds,
        "nodes_modes": np.where(leaf, "LEAF", "BRANCH_LEQ"),
        "nodes_truenodeids": left * ~leaf,
        "nodes_falsenodeids": (left + 1) * ~leaf,
        "target_treeids": trees[leaf],
        "target_nodeids": numbers[leaf],
        "target_ids": 0 * trees[leaf],
        "target_weights": votes.astype(float),
    }
    attributes = {name: values.tolist() for name, values in attributes.items()}
    ensemble = helper.make_node(
        "TreeEnsembleRegressor", ["X"], ["votes"], domain="ai.onnx.ml", n_targets=1, **attributes
    )
    X = helper.make_tensor_value_info("X", TensorProto.FLOAT, [None, forest.n_features])
    out = helper.make_tensor_value_info("votes", TensorProto.FLOAT, [None, 1])
    model = helper.make_model_gen_version(
        helper.make_graph([ensemble], "forest", [X], [out]),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 3)],
    )
    options = SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
