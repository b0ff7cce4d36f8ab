"""The ways to continue a prompt, by a language model or by a recording of one."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from core.catalogue import TEXT_METHOD
from core.errors import InputError
from core.progress import Progress, silent
from core.sources.parameters import parameter
from core.sources.problem import Problem, SingleTree
from core.sources.source import Source

if TYPE_CHECKING:
    from core.language.recording import Recording
    from core.language.tree import TokenModel
    from core.sources.resources import Resources

LANGUAGE_MODEL, NEXT_WORDS = "language-model", "next-words"
SAMPLING = "Sampling"
LONGEST_QUOTE = 70  # characters of the prompt, in the question above the tree


@dataclass(frozen=True)
class TextSource(Source):
    """An empty prompt stands for the model's example."""

    prompt: str = parameter("", "Prompt", "The text to continue.")
    tokens: int = parameter(
        4,
        "Tokens",
        "How many tokens the model adds at most. Each makes a proof far harder.",
        low=1,
        high=100,
    )
    temperature: float = parameter(
        1.0,
        "Temperature",
        "Below 1, likely tokens get likelier. Above 1, all become more alike.",
        step=0.1,
        menu=SAMPLING,
    )
    top_k: int | None = parameter(
        None, "Top-k", "Keeps only so many of the likeliest tokens.", low=1, menu=SAMPLING
    )
    top_p: float = parameter(
        1.0,
        "Top-p",
        "Keeps only the fewest tokens that hold this much probability.",
        low=0,
        high=1,
        step=0.05,
        menu=SAMPLING,
    )

    usual_method = TEXT_METHOD
    usual_rival = "greedy"
    inputs: ClassVar[tuple[str, ...]] = ()  # rules are about labels, and a text has none
    most_lookahead = 1  # a second level would take an evaluation for each of the many tokens
    slow: ClassVar[bool] = True

    def __post_init__(self) -> None:
        from core.language.decoding import Decoding

        super().__post_init__()
        Decoding(self.temperature, self.top_k, self.top_p)  # refuses what is out of range

    @abstractmethod
    def model(self, resources: "Resources") -> "TokenModel": ...

    def check(self, resources: "Resources") -> None:
        self.model(resources)

    def remarks(self) -> list[str]:
        if self.prompt.endswith(" "):
            return [
                "The prompt ends in a space. A word’s token brings its own, so this continues "
                "oddly."
            ]
        return []

    def shown(self, name: str, resources: "Resources") -> Any:
        if name == "prompt":
            return self.prompt or self.model(resources).example
        return super().shown(name, resources)

    def open(self, resources: "Resources", progress: Progress = silent) -> Problem:
        from core.language.tree import LanguageTree

        model = self.model(resources)
        prompt = self.prompt or model.example
        tree = LanguageTree(
            model,
            prompt,
            self.tokens,
            temperature=self.temperature,
            top_k=self.top_k,
            top_p=self.top_p,
        )
        if len(prompt) > LONGEST_QUOTE:
            prompt = "…" + prompt[1 - LONGEST_QUOTE :]
        short_name = model.name.rpartition("/")[2]
        question = f"How does {short_name} continue “{prompt}”?"
        return SingleTree(tree, question=question, slow=self.slow)


@dataclass(frozen=True)
class LanguageModel(TextSource):
    """The model that the command line names."""

    names: ClassVar = {
        LANGUAGE_MODEL: "Every way in which a language model can continue your prompt."
    }
    rank = 0
    inputs = ("model",)

    @classmethod
    def offered(cls, resources: "Resources") -> Mapping[str, str]:
        return cls.names if resources.language_model else {}

    def model(self, resources: "Resources") -> "TokenModel":
        from core.language.tree import INSTALL

        if resources.language_model is None:
            raise InputError(
                "A language model is named at the start, with pcc-explorer --model. That needs the "
                f"extra [language]. {INSTALL}"
            )
        return resources.language_model


@dataclass(frozen=True)
class RecordedModel(TextSource):
    """The recording that ships with the package. It knows two prompts."""

    names: ClassVar = {
        NEXT_WORDS: "How the language model distilgpt2 continues two prompts, recorded. To type "
        "your own, start PCC Explorer with --model."
    }
    rank = 90
    slow = False
    worth_timing = False  # reading a recording tells nothing of how long its model takes

    def model(self, resources: "Resources") -> "Recording":
        return _recording()

    def choices(self, name: str, resources: "Resources") -> Mapping[Any, str]:
        if name == "prompt":
            return {prompt: prompt for prompt in _recording().prompts}
        return super().choices(name, resources)

    def picked(self, name: str, value: Any) -> dict[str, Any]:
        if name == "prompt":  # each was recorded to a length of its own
            return {"prompt": value, "tokens": _recording().prompts.get(value, self.tokens)}
        return super().picked(name, value)


def _recording() -> "Recording":
    from core.language.recording import shipped

    return shipped()
