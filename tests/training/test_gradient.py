"""One step of training, against finite differences of a likelihood found by brute force."""

from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from tagchain.core.sentence import Multiword, Sentence
from tagchain.corpus.tagged import Corpus
from tagchain.fst.lattice import Pruning
from tagchain.fst.trellis import Beam
from tagchain.model.settings import Settings
from tagchain.progress import silent
from tagchain.training.data.sources import Sources
from tagchain.training.learning import learner as learning
from tagchain.training.learning.crf import train_on
from tagchain.training.learning.recipe import Recipe
from tagchain.training.learning.weights import FREE, Rows
from tagchain.training.trainer import train_model

# Nothing is pruned or dropped, and under so much damping AdaGrad's step is the gradient itself.
PLAIN = Recipe(
    passes=1,
    rate=1000.0,
    rule_rate=1000.0,
    rule_decay=1.0,
    damping=1e6,
    dropout=0.0,
    margin=0.0,
    lexicon_share=0.0,
    negligible=0.0,
    pruning=Pruning(8, 100.0),
    beam=Beam(1000, 100.0),
    finite_state=False,
)
TEXTS = [
    "des/DET|Number=Plur chats/NOUN|Number=Plur",
    "prix/NOUN|* de/ADP les/DET|Number=Plur chats/_",
    "chat/NOUN|Number=Sing de/ADP chat/NOUN|Number=Sing",
]


def sentence(text):
    forms, tags = map(list, zip(*(word.split("/") for word in text.split()), strict=True))
    return Sentence(forms, {"tag": tags}, [Multiword(1, 3, "des")] if "les" in forms else [])


def paths_through(edges, node, examples):
    onward = [edge for edge in edges if examples.source[edge] == node]
    for edge in onward:
        yield from ([edge, *rest] for rest in paths_through(edges, examples.target[edge], examples))
    if not onward:
        yield []


@pytest.mark.parametrize("dense", [True, False])
def test_a_step_follows_the_gradient_of_the_log_likelihood(monkeypatch, dense):
    calls, tries = [], []
    monkeypatch.setattr(learning, "train_on", lambda *arguments: calls.append(arguments))
    corpus = Corpus("toy", "", list(map(sentence, TEXTS)))
    model = train_model([corpus], "upos+feats", Settings(3, min_count=1), Sources(), silent, PLAIN)
    (_, examples, learner, workspace), trie = calls[0], model.rules[0].weighted.trie
    rule_of = {tuple(trie.labels_of(rule)): rule for rule in range(1, len(trie.parent))}
    tags, parts, features = len(model.tagset), learner.parts.total, examples.features.max() + 1
    tag_parts = np.zeros((parts, tags))
    tag_parts[learner.parts.part, np.repeat(range(tags), np.diff(learner.parts.first))] = 1

    def log_likelihood(edges, weights, costs):
        every, right = [], []
        for path in paths_through(edges, 0, examples):
            scores, allowed = [], []
            for edge in path:
                of_tags, of_reading = np.split(examples.features[edge], [learner.tag_templates])
                own = weights[of_tags[of_tags >= 0]].sum(axis=0) @ tag_parts
                scores.append(own - own.max() + weights[of_reading[of_reading >= 0], 0].sum())
                first, end = learner.first_allowed[examples.label[edge] :][:2]
                allowed.append(learner.allowed[first:end].tolist())
            for chosen in product(range(tags), repeat=len(path)):
                marked = (tags + 1, *chosen, tags)
                runs = (marked[a:b] for b in range(2, len(marked) + 1) for a in range(b))
                score = sum(own[tag] for own, tag in zip(scores, chosen, strict=True))
                every.append(score - sum(costs[rule_of[run]] for run in runs if run in rule_of))
                if all(tag in own for own, tag in zip(allowed, chosen, strict=True)):
                    right.append(every[-1])
        tries.append(len({len(path) for path in paths_through(edges, 0, examples)}))
        return logsumexp(right) - logsumexp(every)

    # A sparse row holds its parts in any order, and here has a slot to spare.
    random, width = np.random.default_rng(0), parts if dense else parts + 1
    order = np.arange(parts) if dense else random.permutation(parts)
    for number in range(len(examples.first_edge) - 1):
        edges = range(*examples.first_edge[number : number + 2])
        # Small, since training passes over transitions that are next to impossible.
        weights = random.normal(0, 0.02, (features, parts))
        of_readings = examples.features[:, learner.tag_templates :]
        weights[of_readings[of_readings >= 0], 1:] = 0  # these weigh part 0 alone
        costs = random.normal(0, 0.2, len(trie.parent))
        part = np.tile(np.append(order, FREE)[:width], features).astype(np.uint16)
        rows = Rows(np.arange(features + 1) * width, part, *np.zeros((3, len(part)), np.float32))
        table = rows.weight.reshape(features, width)[:, :parts]
        table[:], learner.rules.own[:] = weights[:, order], costs
        train_on(np.array([number], np.int32), examples, learner._replace(rows=rows), workspace)
        steps = table[:, np.argsort(order)] - weights, learner.rules.own - costs
        for which in (0, 1) * 3:
            direction = random.normal(0, 1, steps[which].shape)
            nudged = [[weights, costs], [weights, costs]]
            nudged[0][which] = nudged[0][which] + 1e-6 * direction
            nudged[1][which] = nudged[1][which] - 1e-6 * direction
            slope = (log_likelihood(edges, *nudged[0]) - log_likelihood(edges, *nudged[1])) / 2e-6
            assert (steps[which] * direction).sum() == pytest.approx(slope, abs=0.01)
    assert max(tries) > 1, "no sentence had readings of different lengths"
