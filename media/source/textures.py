"""Surfaces, the sky and the terrain."""

import math

from image import mix, noise, ramp, shade, write_png

# Towards the sun. demo/kit.cpp lights moving things from the same side.
SUN = tuple(value / math.hypot(-0.45, 0.75, -0.48) for value in (-0.45, 0.75, -0.48))
HAZE = (206, 224, 238)

# Models take their colours from these swatches of palette.png.
PALETTE = {
    "white": (238, 240, 242), "dark": (52, 58, 70), "steel": (132, 144, 160), "orange": (247, 140, 44),
    "cyan": (90, 230, 255), "red": (226, 62, 58), "green": (66, 190, 96), "blue": (58, 128, 226),
    "yellow": (250, 205, 64), "brown": (120, 84, 56), "leaf": (48, 140, 78),
}


def swatch(name):
    index = list(PALETTE).index(name)
    return (index % 4 + 0.5) / 4, (index // 4 + 0.5) / 4


def _tiles(colour, seam, across):
    def pixel(u, v):
        x, y = u * across, v * across
        edge = min(x % 1, 1 - x % 1, y % 1, 1 - y % 1) / across
        tone = 0.95 + 0.05 * ((int(x) + int(y)) % 2) + 0.07 * (noise(u, v, 8, 3) - 0.5)
        return mix(seam, shade(colour, tone), ramp(0.001, 0.008, edge))

    return pixel


def _wood(u, v):
    plank = int(v * 8)
    grain = noise(u + plank * 0.37, v * 8, 4, 3)
    edge = min(v * 8 % 1, 1 - v * 8 % 1, (u + plank * 0.41) % 1 * 8)
    return shade((186, 138, 92), (0.82 + 0.22 * grain + 0.03 * (plank % 3)) * (0.7 + 0.3 * ramp(0, 0.05, edge)))


def _ball(u, v):
    if abs(v - 0.5) > 0.42:
        return PALETTE["white"]
    return PALETTE[("red", "white", "blue", "white", "yellow", "white")[int(u * 6)]]


def _sky(u, v):
    """v runs from the zenith to the nadir."""
    height = 1 - 2 * v
    clear = mix(HAZE, (70, 130, 214), ramp(-0.25, 0.75, height) * ramp(-0.01, 0.12, height))
    cloud = ramp(0.52, 0.75, noise(u, v * 2, 12, 4)) * ramp(0.01, 0.1, height) * ramp(0.8, 0.4, height)
    return mix(clear, (252, 252, 254), 0.85 * cloud)


def _terrain_height(u, v):
    """From 0 to 255: gentle in the middle, with hills towards the rim."""
    rim = ramp(0.2, 0.55, math.hypot(u - 0.5, v - 0.5))
    return 255 * min(1.0, ramp(0.1, 0.9, noise(u, v, 5, 3)) * (0.55 + 0.5 * rim))


def _terrain_colour(u, v):
    step = 1 / 256
    height = _terrain_height(u, v)
    # The engine mirrors the picture's x. Heights are 0.4 units a level, and 2.5 apart.
    slope_x = (height - _terrain_height(u + step, v)) * 0.16
    slope_z = (_terrain_height(u, v + step) - height) * 0.16
    steepness = math.hypot(slope_x, slope_z)
    sunlit = max(0.0, (-slope_x * SUN[0] + SUN[1] - slope_z * SUN[2]) / math.hypot(1, steepness))
    colour = mix((92, 142, 64), (140, 166, 78), noise(u, v, 12, 3))
    colour = mix(colour, (196, 182, 134), ramp(46, 30, height))
    colour = mix(colour, (138, 130, 120), ramp(0.7, 1.1, steepness))
    return shade(colour, 0.42 + 0.8 * sunlit)


def write_all(media):
    swatches = list(PALETTE.values())
    pictures = {
        "paving": (256, 256, _tiles((206, 204, 198), (150, 148, 146), 2)),
        "tiles": (256, 256, _tiles((214, 226, 230), (160, 170, 176), 6)),
        "orange": (128, 128, _tiles((240, 160, 78), (255, 214, 160), 2)),
        "blue": (128, 128, _tiles((104, 150, 204), (176, 204, 236), 2)),
        "red": (128, 128, _tiles((214, 92, 84), (244, 170, 160), 2)),
        "plaster": (128, 128, lambda u, v: shade((232, 226, 214), 0.96 + 0.06 * noise(u, v, 8, 3))),
        "wood": (256, 256, _wood),
        "grass": (256, 256, lambda u, v: mix((84, 132, 62), (132, 168, 82), noise(u, v, 8, 5))),
        "ball": (128, 64, _ball),
        "sky": (1024, 512, _sky),
        "shadow": (64, 64, lambda u, v: (255 - 120 * ramp(0.48, 0.12, math.hypot(u - 0.5, v - 0.5)),) * 3),
        "palette": (64, 64, lambda u, v: swatches[min(int(v * 4) * 4 + int(u * 4), len(swatches) - 1)]),
        "heightmap": (257, 257, lambda u, v: (_terrain_height(u, v),) * 3),
        "terrain": (512, 512, _terrain_colour),
        "detail": (128, 128, lambda u, v: (112 + 32 * noise(u, v, 16, 3),) * 3),
    }
    for name, (width, height, pixel) in pictures.items():
        write_png(media / f"{name}.png", width, height, lambda x, y: pixel((x + 0.5) / width, (y + 0.5) / height))
