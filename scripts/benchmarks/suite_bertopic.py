"""`summarize` beside BERTopic on 10,000 reviews. It needs the `pretrain` dependency group."""

import pandas as pd

from benchmarks.harness import data_folder, show, target, timed
from korean_cbow import summarize

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def run() -> None:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    file = data_folder() / "reviews/delivery.tsv.gz"
    frame = pd.read_csv(file, sep="\t", keep_default_na=False).sample(10_000, random_state=0)
    topics = BERTopic(embedding_model=SentenceTransformer(MODEL), language="multilingual")
    summarize(frame[:100])  # Loading is not timed, for either.
    ours, theirs = timed(summarize, frame)[1], timed(topics.fit, frame.text.tolist())[1]
    show("10,000 delivery reviews: seconds", [{"summarize": ours, "BERTopic": theirs}])
    target("times as fast as BERTopic", theirs / ours, at_least=20)
