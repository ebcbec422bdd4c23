import shutil
from pathlib import Path

from korean_cbow.labelling import Labelling
from korean_cbow.labelling.record import Answer

SAVED = Path(__file__).with_name("version_1.answers")  # By release 0.2.0. Never make it again.


def test_answers_of_version_1_still_find_their_texts(tmp_path):
    texts = ["사이즈를 바꾸고 싶어요", "ok 잘 받았어요 👍", "배송이 늦어서 취소할게요", "ㅎㅇ"]
    texts += ["환불해주세요", "택배가 안 와요"]
    with Labelling(texts, shutil.copy(SAVED, tmp_path), ["택배"]) as labelling:
        assert list(labelling.answers().items()) == [
            (4, Answer("환불해 주세요", ["환불"])),
            (1, Answer("OK 잘 받았어요 👍", [], is_check=True)),
            (5, Answer("택배가 안 와요", ["배송"])),
            (2, Answer("배송이 늦어서 취소할게요", ["배송", "환불"])),
        ]
        assert labelling.labels == ["배송", "환불", "기타"]  # 택배 was renamed.
        assert labelling.multi_label
        assert labelling.next().row == 0
        labelling.answer(0, ["기타"])
        assert labelling.next() is None  # ㅎㅇ was skipped.
