"""Meshes, and the Blitz3D files that Irrlicht reads them from."""

import math
import struct
from dataclasses import dataclass, field

FRAMES_PER_SECOND = 30


def add(a, b, factor=1):
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a, b):
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(a):
    return add((0, 0, 0), a, 1 / (math.hypot(*a) or 1))


@dataclass
class Joint:
    name: str
    place: tuple  # In the mesh's space.
    children: list = field(default_factory=list)
    vertices: list = field(default_factory=list)
    keys: list = field(default_factory=list)  # Frame, offset from its place, and degrees about Z.


class Mesh:
    """With a lightmap, or with lit=False, the engine's lights do not affect it."""

    def __init__(self, lightmap=None, lit=True):
        self.lightmap, self.lit = lightmap, lit
        self.vertices, self.triangles = [], {}

    def add_grid(self, texture, rows):
        """Rows of (position, normal, uv) or (position, normal, uv, lightmap uv). Returns the vertices' indices."""
        first, width = len(self.vertices), len(rows[0])
        self.vertices += [vertex for row in rows for vertex in row]
        for row in range(len(rows) - 1):
            for corner in range(first + row * width, first + (row + 1) * width - 1):
                self._add_triangle(texture, [corner, corner + 1, corner + width + 1])
                self._add_triangle(texture, [corner, corner + width + 1, corner + width])
        return range(first, len(self.vertices))

    def _add_triangle(self, texture, indices):
        a, b, c = (self.vertices[index] for index in indices)
        facing = dot(cross(add(b[0], a[0], -1), add(c[0], a[0], -1)), add(add(a[1], b[1]), c[1]))
        if abs(facing) > 1e-9:
            self.triangles.setdefault(texture, []).append(indices if facing > 0 else indices[::-1])

    def write(self, path, skeleton=None, frames=0):
        names = list(self.triangles) + ([self.lightmap] if self.lightmap else [])
        layers = 2 if self.lightmap else 1
        doubling = 5
        textures = b"".join(
            _text(f"{name}.png") + struct.pack("<2i5f", 1, doubling if name == self.lightmap else 2, 0, 0, 1, 1, 0) for name in names
        )
        brushes = struct.pack("<i", layers) + b"".join(
            _text(name) + struct.pack(f"<5f{2 + layers}i", 1, 1, 1, 1, 0, 1, 0 if self.lit else 1, *[index, len(names) - 1][:layers])
            for index, name in enumerate(self.triangles)
        )
        numbers = [round(number, 5) for vertex in self.vertices for part in vertex for number in part]
        geometry = struct.pack("<i", -1) + _chunk("VRTS", struct.pack(f"<3i{len(numbers)}f", 1, layers, 2, *numbers))
        for brush, triangles in enumerate(self.triangles.values()):
            geometry += _chunk("TRIS", struct.pack("<i", brush) + b"".join(struct.pack("<3i", *triangle) for triangle in triangles))
        contents = _chunk("MESH", geometry)
        if skeleton:
            # The engine complains of a weight on a vertex that no triangle has, as at the poles of a ball.
            drawn = {index for triangles in self.triangles.values() for triangle in triangles for index in triangle}
            contents += _chunk("ANIM", struct.pack("<2if", 0, frames, FRAMES_PER_SECOND)) + _joint(skeleton, (0, 0, 0), drawn)
        body = struct.pack("<i", 1) + _chunk("TEXS", textures) + _chunk("BRUS", brushes) + _node("root", (0, 0, 0), contents)
        path.write_bytes(_chunk("BB3D", body))


def _chunk(tag, data):
    return tag.encode() + struct.pack("<i", len(data)) + data


def _text(text):
    return text.encode() + b"\0"


def _node(name, position, contents):
    return _chunk("NODE", _text(name) + struct.pack("<10f", *position, 1, 1, 1, 1, 0, 0, 0) + contents)


def _joint(joint, parent_place, drawn):
    position = add(joint.place, parent_place, -1)
    keys = struct.pack("<i", 5)  # Positions and rotations.
    for frame, offset, degrees in joint.keys:
        half = math.radians(degrees) / 2
        keys += struct.pack("<i7f", frame + 1, *add(position, offset), math.cos(half), 0, 0, -math.sin(half))
    weights = b"".join(struct.pack("<if", index, 1) for index in joint.vertices if index in drawn)
    children = b"".join(_joint(child, joint.place, drawn) for child in joint.children)
    return _node(joint.name, position, _chunk("BONE", weights) + _chunk("KEYS", keys) + children)
