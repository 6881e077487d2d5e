"""Fit thoth_pipeline/privacy/detection/names.weights, which tell names from ordinary words.

    apt-get install wamerican wfrench witalian wngerman wspanish
    uv run --with faker --with scikit-learn python -m benchmarks.privacy_fit /usr/share/dict

The names are Faker's (MIT), for all its locales. A tenth of all words is scored and not fitted.
"""

import random
import sys
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from pkgutil import iter_modules
from zlib import crc32

import numpy as np
from faker.providers import person
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from thoth_pipeline.privacy.detection import names
from thoth_pipeline.text.words import fold

FOREIGN_WORDS = 20_000
"""From each dictionary but the English one, which is taken whole."""


def plain(texts):
    return {
        word for word in map(fold, texts) if word.isascii() and word.isalpha() and len(word) > 2
    }


def people():
    found = set()
    for locale in iter_modules(person.__path__):
        provider = import_module(f"{person.__name__}.{locale.name}").Provider
        for field in dir(provider):
            listed = getattr(provider, field)
            if "_names" in field and isinstance(listed, tuple | list | dict):
                found |= plain(name for name in listed if isinstance(name, str))
    return found


def dictionary(folder, name):
    """Without proper nouns, except in German, where every noun has a capital."""
    lines = Path(folder, name).read_text(errors="ignore").split()
    return plain(line for line in lines if line.islower() or name == "ngerman")


def matrix(words):
    rows = [names.slots(word) for word in words]
    starts = np.cumsum([0, *map(len, rows)])
    return csr_matrix((np.ones(starts[-1]), np.concatenate(rows), starts), (len(rows), names.SLOTS))


def main(folder):
    ordinary = dictionary(folder, "american-english")
    named = people() - ordinary  # `Rose` and `Price` are as often words
    for language in ("french", "italian", "ngerman", "spanish"):
        words = sorted(dictionary(folder, language) - named)
        ordinary.update(random.Random(0).sample(words, FOREIGN_WORDS))
    words = sorted(named | ordinary)
    is_name = np.array([word in named for word in words])
    is_aside = np.array([crc32(word.encode()) % 10 == 0 for word in words])
    features = matrix(words)
    model = LogisticRegression(solver="liblinear", fit_intercept=False, C=0.5)
    model.fit(features[~is_aside], is_name[~is_aside])
    weights = np.clip(np.round(model.coef_[0] / names.STEP), -127, 127).astype(np.int8)
    guessed, right = features[is_aside] @ weights.astype(float) > 0, is_name[is_aside]
    print(f"{len(named):,} names and {len(ordinary):,} words. Of those set aside, taken for names:")
    print(f"names {guessed[right].mean():.2f}, words {guessed[~right].mean():.3f}")
    Path(str(files(names.__package__).joinpath(names.WEIGHTS))).write_bytes(weights.tobytes())


if __name__ == "__main__":
    main(*sys.argv[1:])
