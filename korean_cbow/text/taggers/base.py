"""What the tokenizer asks of a tagger."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import ClassVar

from korean_cbow.errors import InputError, import_extra
from korean_cbow.messages import Message

Tagged = list[tuple[str, str]]
Work = Callable[[Sequence[str]], list[str]]  # From texts to a tab-separated line for each.

# The part of the Sejong tag set that Mecab, Kiwi, Komoran and khaiii share.
SEJONG_TAGS = (
    "NNG NNP NNB NR NP VV VA VX VCP VCN MM MAG MAJ IC JKS JKC JKG JKO JKB JKV JKQ JX JC "
    "EP EF EC ETN ETM XPN XSN XSV XSA XR SF SE SL SH SN"
)


class Tagger:
    """Splits normalised text, which may be empty. Any thread may call it.

    A subclass writes `pos`, or `tabbed` if it has no tags, and imports its library in `__init__`.
    Tokens are never empty and hold no whitespace but single inner spaces.
    """

    extra: ClassVar[str] = ""  # The extra that installs `modules`.
    modules: ClassVar[tuple[str, ...]] = ()
    packages: ClassVar[tuple[str, ...]] = ()  # Their versions identify the dictionary.
    tags: ClassVar[str] = ""  # Separated by spaces.
    noun_tags: ClassVar[tuple[str, ...]] = ("NN", "NR", "NP")  # Prefixes.
    # Prefixes of the tags of particles, endings, suffixes, copulas and sentence marks.
    grammar_tags: ClassVar[tuple[str, ...]] = ("J", "E", "XS", "VC", "SF")
    takes_user_words: ClassVar[bool] = False
    switches: ClassVar[tuple[str, ...]] = ()  # Options that `__init__` takes, as true or absent.
    keeps_characters: ClassVar[bool] = False  # The tokens, joined, are the text without spaces.
    needs_processes: ClassVar[bool] = False  # To use a second core, since it holds a lock.
    is_slow: ClassVar[bool] = False  # Batches are then cached, and shared among threads.

    def __init__(self, user_words: Mapping[str, str]) -> None:
        """Start the tagger, with words to keep whole and the tag of each."""

    @classmethod
    def check_installed(cls) -> None:
        """Give the install command now, without paying for the import."""
        for module in cls.modules:
            if find_spec(module) is None:
                import_extra(module, cls.extra)

    @classmethod
    @contextmanager
    def starting(cls) -> Iterator[None]:
        """Report any failure to start, whatever the library raises."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            raise cls.start_error(str(error).strip()) from error

    @classmethod
    def start_error(cls, reason: str | Message) -> InputError:
        return InputError(
            "The {name} tokenizer could not start ({reason}). Install it again, in a folder whose "
            "path has only English letters and no spaces, or choose another tokenizer.",
            name=cls.__name__.lower(),
            reason=reason,
        )

    def pos(self, text: str) -> Tagged:
        """Each token with its part of speech."""
        raise NotImplementedError

    def tabbed(self, text: str) -> str:
        """The tokens, joined by tabs."""
        return "\t".join(token for token, _ in self.pos(text))
