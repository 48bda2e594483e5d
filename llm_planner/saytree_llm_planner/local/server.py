"""llama.cpp's server as a child process. It reads its settings from standard input and ends when that closes.

A process of its own keeps the model's logs, crashes and signals away from the one that drives the robot.
"""

import json
import os
import sys

import xllamacpp

CONTEXT_TOKENS = 8192


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    report = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    params = xllamacpp.CommonParams()
    params.model.path = settings["model"]
    if "projector" in settings:
        params.mmproj.path = settings["projector"]
    else:
        params.slot_save_path = settings["prompts"] + os.sep
        # On a CPU, flash attention is the slower way to read a few tokens after a long prompt.
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    params.api_keys = [settings["key"]]
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.ui = False
    params.n_ctx = CONTEXT_TOKENS
    params.n_parallel = 1
    params.cache_ram_mib = 0
    params.warmup = False
    params.fit_params = False
    params.verbosity = 1
    params.reasoning_format = xllamacpp.common_reasoning_format.COMMON_REASONING_FORMAT_NONE
    # Weights that are repacked as they load would be in memory twice if the file were mapped as well.
    modes = xllamacpp.llama_load_mode
    params.no_extra_bufts = settings["quick"]
    params.load_mode = modes.LLAMA_LOAD_MODE_MMAP if settings["quick"] else modes.LLAMA_LOAD_MODE_NONE
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings["threads"]
    server = xllamacpp.Server(params)
    print(server.listening_address, file=report, flush=True)
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    main()
