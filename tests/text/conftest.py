import pytest

from korean_cbow import InputError, get_tokenizer
from korean_cbow.text.taggers.java import JavaTagger
from korean_cbow.text.tokenizers import TOKENIZERS


def _case(name):
    is_java = issubclass(TOKENIZERS[name], JavaTagger)
    return pytest.param(name, marks=[pytest.mark.xdist_group("jvm")] if is_java else [])


@pytest.fixture(params=[_case(name) for name in TOKENIZERS])
def tokenizer(request):
    """Each tokenizer in turn; one that is not installed is skipped."""
    try:
        return get_tokenizer(request.param)
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def reviews(public_data):
    with (public_data / "nsmc" / "ratings_train.txt").open(encoding="utf-8") as lines:
        return [line.split("\t")[1] for line in lines][1:2001]
