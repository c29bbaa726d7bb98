"""Prepares sheets for the peers, and compares captures."""

from itertools import product
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

# Of 255. Rounding and filtering account for about 0.3; snapping sprites to whole pixels gives several times this.
TOLERANCE = 1.0


def bleed(source: Path, destination: Path) -> None:
    """Copies a sheet, giving each clear pixel the colour of its visible neighbours.

    The peers filter straight alpha, which would mix the black of clear pixels into every edge. Asset pipelines
    prevent that in this way, and it costs nothing at run time.
    """
    sheet = Image.open(source).convert("RGBA")
    width, height = sheet.size
    data = sheet.tobytes()
    pixels = [data[start : start + 4] for start in range(0, len(data), 4)]
    for x, y in product(range(width), range(height)):
        if pixels[y * width + x][3] > 0:
            continue
        around = product(range(max(x - 1, 0), min(x + 2, width)), range(max(y - 1, 0), min(y + 2, height)))
        neighbours = [pixels[row * width + column] for column, row in around]
        if weight := sum(pixel[3] for pixel in neighbours):
            colour = [sum(pixel[channel] * pixel[3] for pixel in neighbours) // weight for channel in range(3)]
            sheet.putpixel((x, y), (*colour, 0))
    destination.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(destination)


def difference(first: Path, second: Path, block: int) -> float | None:
    """The mean difference per colour channel, from 0 to 255, or None if a picture cannot be read.

    It compares the means of squares of `block` pixels a side.
    """
    try:
        one, other = (Image.open(path).convert("RGB") for path in (first, second))
    except OSError:
        return None
    if one.size != other.size:
        return 255.0
    return sum(ImageStat.Stat(ImageChops.difference(one.reduce(block), other.reduce(block))).mean) / 3
