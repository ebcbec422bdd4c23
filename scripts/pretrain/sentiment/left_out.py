"""How the sentiment model does on a domain of reviews that it never saw."""

from statistics import mean

from benchmarks.harness import show, target
from sklearn.metrics import balanced_accuracy_score

from korean_cbow.parallel import thread_map
from korean_cbow.sentences.ngram_index import NgramIndex
from korean_cbow.text.sentiments import POSITIVE
from pretrain.sentiment.examples import reviews
from pretrain.sentiment.learner import SIZES
from pretrain.sentiment.model import SentimentTrainer
from pretrain.sources import review_domains
from pretrain.student import bags_of


def score_left_out_domains(trainer: SentimentTrainer) -> None:
    index = NgramIndex(trainer.ngrams.keys)

    def accuracy(domain: str) -> float:
        learner, _, score = trainer.side((trainer.examples.source != domain).to_numpy())
        test = reviews(domain)
        bags = bags_of(test.text.tolist(), index, SIZES)
        return 100 * balanced_accuracy_score(
            test.label == POSITIVE, learner.scores(score, bags) > 0
        )

    found = dict(zip(review_domains(), thread_map(accuracy, review_domains()), strict=True))
    show("Balanced accuracy between 긍정 and 부정, with the domain left out", [found])
    target("mean over the left-out domains", mean(found.values()), at_least=88.5)
