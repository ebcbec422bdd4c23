"""Open Korean Text, through konlpy."""

from korean_cbow.text.taggers.java import JavaTagger


class Okt(JavaTagger):
    tags = (
        "Noun Verb Adjective Adverb Determiner Exclamation Josa Eomi PreEomi Conjunction Modifier "
        "VerbPrefix Suffix Unknown Korean Foreign Number KoreanParticle Alpha Punctuation Hashtag "
        "ScreenName Email URL CashTag Others"
    )
    noun_tags = ("Noun",)
    grammar_tags = ("Josa", "Eomi", "PreEomi", "Suffix", "Punctuation")
    switches = ("norm", "stem")
    unknown_tag = "Unknown"
    longest_run = 40  # Its time grows with the square of a run.
