"""Which names of labels stand for a sentiment."""

POSITIVE, NEGATIVE, NEUTRAL = "긍정", "부정", "중립"
_NAMES = {
    **dict.fromkeys([POSITIVE, "긍정적", "만족", "칭찬", "positive", "pos"], POSITIVE),
    **dict.fromkeys([NEGATIVE, "부정적", "불만", "불만족", "negative", "neg"], NEGATIVE),
    **dict.fromkeys([NEUTRAL, "보통", "neutral"], NEUTRAL),
}


def sentiment_of(label: object) -> str | None:
    return _NAMES.get(str(label).lower())
