"""How alike two questions are, by the same matching of words that links a question to a catalog."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from thoth_pipeline.linking.arrays import Floats, Ragged
from thoth_pipeline.linking.embedder import Embedder, NoModel, linking_dir, open_embedder
from thoth_pipeline.linking.question import MAX_CHARACTERS, Question
from thoth_pipeline.linking.vocabulary import Vocabulary, is_embeddable
from thoth_pipeline.project.folder import Project

WORDS_EMBEDDED_AT_ONCE = 1_000


def similarities(project: Project, text: str, candidates: Sequence[str]) -> list[float]:
    """From 0 to 1 for each candidate: how much of `text` it says, and how little else."""
    question = Question(text[:MAX_CHARACTERS])
    if not (question.terms and candidates):
        return [0.0] * len(candidates)
    try:
        embedder = open_embedder(project)
    except NoModel:
        embedder = None
    store = linking_dir(project) / "questions.vectors.npz"
    vocabulary, texts, weights = _prepare(tuple(candidates), embedder, store)
    # Squared, so that many words that are only vaguely related do not add up to a match.
    alike = vocabulary.likeness(question.terms).best[:, texts.items] ** 2
    recall = question.weights @ texts.max(alike) / question.weights.sum()
    precision = texts.sum(alike.max(0) * weights) / np.maximum(texts.sum(weights), 1e-9)
    scores = 2 * recall * precision / np.maximum(recall + precision, 1e-9)
    return [round(score, 3) for score in scores.tolist()]


@lru_cache(maxsize=8)
def _prepare(
    candidates: tuple[str, ...], embedder: Embedder | None, store: Path
) -> tuple[Vocabulary, Ragged, Floats]:
    questions = [Question(candidate[:MAX_CHARACTERS]) for candidate in candidates]
    ids: dict[str, int] = {}
    texts = Ragged.of([[ids.setdefault(t, len(ids)) for t in each.terms] for each in questions])
    vectors = {}
    if embedder:
        stored = embedder.read(store)
        new = [w for w in ids if w not in stored and is_embeddable(w)][:WORDS_EMBEDDED_AT_ONCE]
        if new:
            stored.update(zip(new, embedder.embed(new), strict=True))
            embedder.write(store, stored)
        vectors = {word: stored[word] for word in ids if word in stored}
    weights = np.concatenate([each.weights for each in questions])
    return Vocabulary(list(ids), embedder, vectors), texts, weights
