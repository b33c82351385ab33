"""PNG files, colours and noise."""

import math
import random
import struct
import zlib


def write_png(path, width, height, pixel):
    """pixel(x, y) gives RGB or RGBA from 0 to 255."""
    rows = bytearray()
    for y in range(height):
        rows.append(0)
        for x in range(width):
            rows.extend(max(0, min(255, round(value))) for value in pixel(x, y))

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", width, height, 8, 6 if len(pixel(0, 0)) == 4 else 2, 0, 0, 0)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b""))


def mix(a, b, share):
    return tuple(x + (y - x) * share for x, y in zip(a, b))


def shade(colour, factor):
    return tuple(value * factor for value in colour)


def ramp(low, high, value):
    share = max(0.0, min(1.0, (value - low) / (high - low)))
    return share * share * (3 - 2 * share)


_LATTICE = [random.Random(i).random() for i in range(64 * 64)]


def noise(u, v, cells, octaves=1):
    """From 0 to 1, and repeating with period 1 in both directions."""
    total = weights = 0.0
    for octave in range(octaves):
        count, weight = cells << octave, 0.5**octave
        x, y = u * count, v * count
        column, row = math.floor(x), math.floor(y)
        across, down = ramp(0, 1, x - column), ramp(0, 1, y - row)
        a, b, c, d = (
            _LATTICE[((column + i) % count * 131 + (row + j) % count * 1447 + count * 59) % len(_LATTICE)]
            for j in (0, 1)
            for i in (0, 1)
        )
        total += weight * ((a + (b - a) * across) * (1 - down) + (c + (d - c) * across) * down)
        weights += weight
    return total / weights
