"""The optional parts of an installation, and how to add one that is missing."""

from importlib.util import find_spec

from saytree_behavior_lib.errors import InputError

EXTRAS = {
    "sim": ("mujoco", "mink", "ompl", "toppra", "skimage", "av"),
    "local": (
        "xllamacpp",
        "gguf",
        "huggingface_hub",
        "safetensors",
        "ml_dtypes",
        "filelock",
        "onnxruntime",
        "tokenizers",
    ),
    "bim": ("ifcopenshell", "matplotlib"),
    "console": ("fastapi", "uvicorn", "viser", "xstatic"),
    "voice": ("pywhispercpp", "huggingface_hub", "safetensors"),
    "moveit": ("pymoveit2",),
    "ros": ("rclpy",),
}


def missing_modules(extra: str) -> list[str]:
    return [module for module in EXTRAS[extra] if find_spec(module) is None]


def install_command(extra: str) -> str:
    return f'pip install "saytree[{extra}]"'


def require_extra(extra: str, purpose: str) -> None:
    if missing := missing_modules(extra):
        raise InputError(f"{purpose} needs {', '.join(missing)}. Install with: {install_command(extra)}")
