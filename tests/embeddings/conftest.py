import numpy as np
import pytest

from korean_cbow.embeddings.builders import BUILDERS, build_vectors
from korean_cbow.embeddings.corpus import TokenCorpus

TOPICS = [
    ["김치", "김치찌개", "된장", "된장찌개", "국수", "비빔밥", "불고기", "만두"],
    ["축구", "축구공", "야구", "야구공", "농구", "배구", "골프", "수영"],
    ["서울", "부산", "대구", "인천", "광주", "대전", "울산", "제주 도"],
]


@pytest.fixture(autouse=True)
def skip_absent_builder(request):
    """Skip a test whose `name` is a builder that this Python lacks."""
    name = request.node.callspec.params.get("name") if hasattr(request.node, "callspec") else None
    if name in BUILDERS and BUILDERS[name].needs_gensim:
        pytest.importorskip("gensim")


@pytest.fixture(scope="session")
def topics():
    return TOPICS


@pytest.fixture(scope="session")
def topic_corpus():
    """Each sentence draws its words from one topic."""
    rng = np.random.default_rng(0)
    return TokenCorpus(("\t".join(rng.choice(TOPICS[n % 3], 7)) for n in range(600)), "whitespace")


@pytest.fixture(scope="session")
def subword_vectors(topic_corpus):
    pytest.importorskip("gensim")
    params = {"jamo": False, "subsample": 0, "epochs": 5}
    return build_vectors("fasttext", topic_corpus, dim=8, random_state=0, params=params)


@pytest.fixture
def numeric_gradient():
    def differentiate(loss, values, step=1e-6):
        """Central differences of `loss()` in each element of `values`."""
        gradient = np.zeros(values.shape)
        for place in np.ndindex(values.shape):
            original = values[place]
            values[place] = original + step
            above = loss()
            values[place] = original - step
            gradient[place] = (above - loss()) / (2 * step)
            values[place] = original
        return gradient

    return differentiate
