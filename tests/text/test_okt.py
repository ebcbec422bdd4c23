"""Okt's `stem` and `norm`, against konlpy itself."""

import pytest

from korean_cbow import CBoWClassifier, InputError, WordVectors, get_tokenizer

pytestmark = pytest.mark.xdist_group("jvm")
TEXT = "재밌었고 좋았던 예시입니닼ㅋㅋㅋㅋㅋ"


@pytest.fixture
def konlpy():
    tag = pytest.importorskip("konlpy.tag")
    get_tokenizer("okt").morphs(TEXT)  # Starts the Java that the extra brings.
    return tag.Okt()


@pytest.mark.parametrize("switch", ["norm", "stem"])
def test_the_tokens_are_konlpys_and_are_cached_apart(konlpy, switch):
    plain, switched = get_tokenizer("okt"), get_tokenizer("okt", **{switch: True})
    assert switched.pos(TEXT) == konlpy.pos(TEXT, **{switch: True}) != plain.pos(TEXT)
    for tokenizer in (plain, switched):
        assert tokenizer.morphs_all([TEXT] * 1_000)[0] == tokenizer.morphs(TEXT)


def test_a_model_keeps_them(konlpy, sample, tmp_path):
    tokenizer = get_tokenizer("okt", norm=True, stem=True)
    model = CBoWClassifier(tokenizer=tokenizer, pretrained=False)
    model.fit(sample.text[:40], sample.label[:40]).save(tmp_path / "m.kcbow")
    assert CBoWClassifier.load(tmp_path / "m.kcbow").tokenizer == tokenizer


def test_vectors_keep_them_for_their_queries(konlpy, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.txt").write_text("영화가 재밌었다\n배우가 좋았고 재밌네요\n", encoding="utf-8")
    line = "vectors train c.txt -o v.kvec --embedding lsa --tokenizer okt --stem"
    assert cli(*line.split()).code == 0
    vectors = WordVectors.load("v.kvec")
    stemming = get_tokenizer("okt", stem=True)
    assert vectors.choose_tokenizer() == vectors.choose_tokenizer("okt") == stemming
    assert vectors.choose_tokenizer("mecab") == get_tokenizer("mecab")
    model = CBoWClassifier(embedding="v.kvec").fit(["재밌네요", "좋았다"], ["a", "b"])
    assert model.model_.encoder.tokenizer == stemming
    with pytest.warns(UserWarning, match="as '재밌다'"):
        assert vectors.most_similar("재밌어요") == vectors.most_similar("재밌다")


def test_an_explanation_credits_a_stem_to_its_word(konlpy):
    vectors = WordVectors(["재밌다", "지루하다", "보다"], [[1, 0, 0], [0, 1, 0], [0, 0, 1]])
    model = CBoWClassifier(tokenizer=get_tokenizer("okt", stem=True), embedding=vectors)
    model.fit(["재밌었다", "재밌네요", "지루했다", "지루하네요"], ["긍정", "긍정", "부정", "부정"])
    seen, good, dull = model.explain("봤는데 재밌었고 지루했어요", "긍정").parts
    assert good.contribution > seen.contribution > dull.contribution
    assert good.contribution > 0 > dull.contribution


def test_other_tokenizers_refuse_them(cli):
    outcome = cli("tokenize", "--stem", TEXT)
    assert outcome.code == 2
    assert "--stem is an option of the okt tokenizer, not of mecab" in outcome.err
    with pytest.raises(InputError, match="norm is an option of the okt"):
        get_tokenizer(str.split, norm=True)
    with pytest.raises(InputError, match="already has its options"):
        get_tokenizer(get_tokenizer("mecab"), stem=True)
