"""What is installed, reachable and missing, and the fix for each."""

import platform
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

from saytree.findings import Finding
from saytree.loading import load_domain
from saytree.options import Options
from saytree.platforms import open_platform
from saytree_behavior_lib.errors import InputError, SaytreeError
from saytree_behavior_lib.extras import require_extra
from saytree_llm_planner.choice import ModelChoice
from saytree_llm_planner.local.paths import cache_folder, model_file
from saytree_llm_planner.model import Prompt

CONVERSION_SHARE = 0.35
"""The converted model's size as a share of the download's. Both are on disk for a moment."""
PROBE_TIMEOUT_S = 15.0


def examine(options: Options) -> Iterator[Finding]:
    """Nothing is downloaded and nothing moves."""
    checks: dict[str, Callable[[], str]] = {
        "saytree": lambda: f"{version('saytree')} on Python {platform.python_version()}",
        "library and world": partial(_domain, options),
        "simulator": partial(_simulator, options),
        "model": partial(_model, options),
    }
    for name, check in checks.items():
        try:
            yield Finding(name, True, check())
        except SaytreeError as error:
            yield Finding(name, False, str(error))
    if not options.is_simulated:
        from saytree.ros.hardware import examine_robot

        domain = None
        with suppress(SaytreeError):  # reported above
            domain = load_domain(options)
        yield from examine_robot(Path(options.robot_name), domain)


def _domain(options: Options) -> str:
    domain = load_domain(options)
    return f"{len(domain.library.contracts)} behaviors, {len(domain.world.entities)} entities"


def _simulator(options: Options) -> str:
    if options.dry_run or not options.is_simulated:
        return "not needed"
    open_platform(options, load_domain(options)).close()
    return f"MuJoCo {version('mujoco')} loads the {options.robot_name} and its world"


def _model(options: Options) -> str:
    choice = ModelChoice.parse(options.model, options.base_url, options.model_timeout_s or PROBE_TIMEOUT_S)
    if choice.local and not choice.name.lower().endswith(".gguf") and not model_file(choice.name).exists():
        return _download(choice.name)
    model = choice.open(lambda activity, share: None)
    try:
        if not choice.local:
            model.complete(Prompt("Answer with one word."), "Say yes.", max_tokens=64)
    finally:
        model.close()
    return f"{choice.name} " + (f"loads from {model_file(choice.name)}" if choice.local else "answers")


def _download(repo: str) -> str:
    require_extra("local", "the local model")
    from saytree_llm_planner.local.fetch import download_size

    size = download_size(repo, PROBE_TIMEOUT_S)
    folder = cache_folder().absolute()
    free = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free
    if free < (needed := size * (1 + CONVERSION_SHARE)):
        raise InputError(f"{repo} needs {needed / 1e9:.1f} GB free in {folder}; make room, or set SAYTREE_CACHE")
    return f"{repo} is reachable, and will be downloaded ({size / 1e9:.1f} GB) on first use"
