"""How the sentiment model does on a domain of reviews that it never saw."""

from statistics import mean

from benchmarks.harness import show, target
from sklearn.metrics import balanced_accuracy_score

from korean_cbow.parallel import thread_map
from korean_cbow.sentences.ngram_index import Bags, NgramIndex
from korean_cbow.sentences.parts.ngram_sum import hashes_of
from korean_cbow.sentences.texts import Tokenized
from pretrain.sentiment.examples import POSITIVE, reviews
from pretrain.sentiment.learner import SIZES
from pretrain.sentiment.model import SentimentTrainer
from pretrain.sources import review_domains


def score_left_out_domains(trainer: SentimentTrainer) -> None:
    index = NgramIndex(trainer.ngrams.keys)

    def accuracy(domain: str) -> float:
        learner, _, score = trainer.side((trainer.examples.source != domain).to_numpy())
        test = reviews(domain)
        texts = Tokenized(test.text.tolist(), None)
        bags = Bags.joined(
            index.bags(*hashes_of(texts[c], SIZES)[:2]) for c in texts.chunks(20_000)
        )
        return 100 * balanced_accuracy_score(
            test.label == POSITIVE, learner.scores(score, bags) > 0
        )

    found = dict(zip(review_domains(), thread_map(accuracy, review_domains()), strict=True))
    show("Balanced accuracy between 긍정 and 부정, with the domain left out", [found])
    target("mean over the left-out domains", mean(found.values()), at_least=88.5)
