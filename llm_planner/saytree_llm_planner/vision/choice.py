"""Which vision model to use. The choices are those of the language model."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.extras import missing_modules, require_extra
from saytree_llm_planner.choice import ModelChoice
from saytree_llm_planner.model import Progress
from saytree_llm_planner.vision.paths import files_of

if TYPE_CHECKING:
    from saytree_llm_planner.vision.client import VisionClient

DEFAULT_REPO = "HuggingFaceTB/SmolVLM-500M-Instruct"
TIMEOUT_S = 60.0
KEY_VARIABLE = "SAYTREE_VISION_API_KEY"
"""Not the language model's, whose server may be another."""


@dataclass(frozen=True, slots=True)
class VisionChoice:
    model: ModelChoice
    key: str

    @classmethod
    def parse(cls, model: str, base_url: str | None = None, timeout_s: float | None = None) -> "VisionChoice":
        named = f"local:{DEFAULT_REPO}" if model.lower().rstrip(":") == "local" else model
        try:
            choice = ModelChoice.parse(named, base_url, timeout_s or TIMEOUT_S)
            return cls(choice, "" if choice.local else choice.key(KEY_VARIABLE))
        except InputError as error:
            message = str(error).replace(" --", " --vision-").replace("SAYTREE_API_KEY", KEY_VARIABLE)
            raise InputError(message.replace("--base", "--vision-base"), "the vision model") from error

    def is_at_hand(self) -> bool:
        """Whether it can be opened with nothing to install or download."""
        if not self.model.local:
            return True
        return all(file.is_file() for file in files_of(self.model.name)) and not missing_modules("local")

    def fetch(self, progress: Progress) -> None:
        if not self.is_at_hand():
            require_extra("local", "the local vision model")
            from saytree_llm_planner.vision.local import fetch

            fetch(self.model.name, progress)

    def open(self) -> "VisionClient":
        """The imports wait until now, since they take a second."""
        from saytree_llm_planner.vision.client import VisionClient
        from saytree_llm_planner.vision.local import LocalVisionModel

        model = self.model
        if model.local:
            return LocalVisionModel(model.name, model.timeout_s)
        return VisionClient(model.name, model.base_url, self.key, model.timeout_s, direct=model.is_loopback)
