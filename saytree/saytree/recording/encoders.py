"""Frames to a file, by its suffix."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

FRAMES_A_SECOND = 10
LAST_FRAME_S = 2
_PALETTE_SAMPLES = 8


def write_gif(file: Path, images: Iterator[Image.Image]) -> None:
    """One palette and no dithering, so that a frame holds only the pixels that changed."""
    frames = list(images)
    samples, (width, height) = frames[::-1][:: len(frames) // _PALETTE_SAMPLES + 1], frames[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * height))
    palette = sheet.quantize(127, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [1000 // FRAMES_A_SECOND] * len(rest) + [1000 * LAST_FRAME_S]
    first.save(file, "gif", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def write_mp4(file: Path, images: Iterator[Image.Image]) -> None:
    import av

    with file.open("wb") as opened, av.open(opened, "w", "mp4") as video:
        stream = video.add_stream("libx264", FRAMES_A_SECOND)
        for index, image in enumerate(images):
            if index == 0:
                codec = stream.codec_context
                codec.width, codec.height, codec.pix_fmt = *image.size, "yuv420p"
            pixels = np.asarray(image)
            video.mux(stream.encode(av.VideoFrame.from_ndarray(pixels)))
        for _ in range(LAST_FRAME_S * FRAMES_A_SECOND):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(pixels)))
        video.mux(stream.encode())


ENCODERS: dict[str, Callable[[Path, Iterator[Image.Image]], None]] = {".gif": write_gif, ".mp4": write_mp4}
