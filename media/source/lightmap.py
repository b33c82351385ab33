"""Levels made of boxes and ramps, with their light baked into a texture."""

import math

from b3d import Mesh, add, cross, dot, unit
from image import ramp, write_png
from textures import SUN

SIZE = 512
SUN_SAMPLES = [unit(add(SUN, (math.cos(2.4 * i), 0, math.sin(2.4 * i)), 0.03 * math.sqrt(i))) for i in range(8)]


class Solid:
    """From `low` to `high`. With `front`, its top slopes from that height at the least z up to the greatest."""

    def __init__(self, texture, low, high, front=None):
        self.texture = texture
        (x0, y0, z0), (x1, y1, z1) = low, high
        front = y1 if front is None else front
        self.centre = ((x0 + x1) / 2, (2 * y0 + y1 + front) / 4, (z0 + z1) / 2)
        self.faces = [
            [(x0, front, z0), (x1, front, z0), (x0, y1, z1), (x1, y1, z1)],
            [(x0, y0, z0), (x1, y0, z0), (x0, y0, z1), (x1, y0, z1)],
            [(x0, y0, z1), (x1, y0, z1), (x0, y1, z1), (x1, y1, z1)],
            *[[(x, y0, z1), (x, y0, z0), (x, y1, z1), (x, front, z0)] for x in (x0, x1)],
        ] + ([[(x0, y0, z0), (x1, y0, z0), (x0, front, z0), (x1, front, z0)]] if front > y0 else [])
        self.planes = []
        for a, b, c, _ in self.faces:
            normal = unit(cross(add(b, a, -1), add(c, a, -1)))
            normal = normal if dot(normal, add(a, self.centre, -1)) > 0 else add((0, 0, 0), normal, -1)
            self.planes.append((normal, dot(normal, a)))

    def distance(self, point):
        return max(dot(normal, point) - offset for normal, offset in self.planes)

    def blocks(self, start, direction, far):
        near = 0
        for normal, offset in self.planes:
            height, rate = dot(normal, start) - offset, dot(normal, direction)
            if rate < 0:
                near = max(near, -height / rate)
            elif height > 0:
                return False
            elif rate > 0:
                far = min(far, -height / rate)
        return near < far


def _light(point, normal, solids, lamps):
    """None inside another solid."""
    start = add(point, normal, 0.01)
    distances = [solid.distance(start) for solid in solids]
    if min(distances) < 0:
        return None
    near = [solid for solid, distance in zip(solids, distances) if distance < 1.6]
    openness = sum(min(1, max(0, min(solid.distance(add(point, normal, step)) for solid in near) / step)) for step in (0.1, 0.25, 0.5, 0.8)) / 4
    sky = (0.52 + 0.1 * normal[1]) * (0.55 + 0.45 * openness)
    sun = max(0, dot(normal, SUN))
    if sun:
        casters = [solid for solid, distance in zip(solids, distances) if distance < 7]
        sun *= sum(not any(solid.blocks(start, ray, 99) for solid in casters) for ray in SUN_SAMPLES) / len(SUN_SAMPLES)
    warm = 0.58 * sun
    for lamp in lamps:
        offset = add(lamp, start, -1)
        reach = math.hypot(*offset)
        if reach < 5 and dot(offset, normal) > 0 and not any(solid.blocks(start, offset, 1) for solid in solids):
            warm += 0.5 * dot(offset, normal) / reach * ramp(5, 0, reach)
    warm = 0.5 * math.tanh(warm / 0.45)  # Several lights together must not bleach a wall.
    return 0.94 * sky + 1.05 * warm, sky + warm, 1.12 * sky + 0.84 * warm


def _bake(face, normal, columns, rows, solids, lamps):
    texels = {}
    for row in range(rows):
        for column in range(columns):
            u, v = (column + 0.5) / columns, (row + 0.5) / rows
            light = _light(_point_on(face, u, v), normal, solids, lamps)
            if light:
                texels[column, row] = light
    # Hidden texels and the border take their neighbours' light, since filtering reads them.
    for _ in range(2):
        for (column, row), light in list(texels.items()):
            for step in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                texels.setdefault((column + step[0], row + step[1]), light)
    return {key: light for key, light in texels.items() if -1 <= key[0] <= columns and -1 <= key[1] <= rows}


def _point_on(face, u, v):
    a, b, c, d = face
    near, far = add(a, add(b, a, -1), u), add(c, add(d, c, -1), u)
    return add(near, add(far, near, -1), v)


def write_level(media, name, solids, lamps, texels_per_metre):
    faces = []
    for solid in solids:
        for face, (normal, _) in zip(solid.faces, solid.planes):
            if max(corner[1] for corner in face) > 0 or normal[1] > 0:
                size = math.dist(face[0], face[1]), math.dist(face[0], face[2])
                faces.append((solid, face, normal, size, [max(2, round(side * texels_per_metre)) for side in size]))

    mesh, atlas = Mesh(lightmap=f"{name}_light"), {}
    x = y = shelf = 0
    for solid, face, normal, size, (columns, rows) in sorted(faces, key=lambda entry: -entry[4][1]):
        if x + columns + 2 > SIZE:
            x, y, shelf = 0, y + shelf, 0
        shelf = max(shelf, rows + 2)
        assert y + shelf <= SIZE, "the lightmap is full"
        for (column, row), light in _bake(face, normal, columns, rows, solids, lamps).items():
            atlas[x + 1 + column, y + 1 + row] = light

        def vertex(u, v):
            point = _point_on(face, u, v)
            axes = (0, 2) if abs(normal[1]) > 0.5 else ((2, 1) if abs(normal[0]) > 0.5 else (0, 1))
            return point, normal, (point[axes[0]] / 2, point[axes[1]] / 2), ((x + 1 + u * columns) / SIZE, (y + 1 + v * rows) / SIZE)

        # Small triangles keep the software driver's textures sharp.
        across, along = (math.ceil(side / 2) for side in size)
        mesh.add_grid(solid.texture, [[vertex(i / across, j / along) for i in range(across + 1)] for j in range(along + 1)])
        x += columns + 2
    mesh.write(media / f"{name}.b3d")
    write_png(media / f"{name}_light.png", SIZE, SIZE, lambda x, y: [127.5 * value for value in atlas.get((x, y), (0.8, 0.8, 0.8))])
