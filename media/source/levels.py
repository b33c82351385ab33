"""The house, the playground and the town, in metres."""

from lightmap import Solid, write_level

# Least corner (x, z), size, and floor. Where rooms overlap, the later one has the floor.
ROOMS = [
    (0, 0, 1.5, 1.8, "tiles"), (0, 1.8, 4.9, 6.3, "wood"), (1.5, 0, 4.5, 1.8, "tiles"), (0, 8.1, 4.9, 1.9, "paving"),
    (2.3, 10, 1.6, 2.1, "paving"), (3.9, 9, 1.8, 3, "paving"), (3.9, 1.8, 2.1, 2.1, "tiles"), (3.9, 3.9, 2.1, 1.2, "wood"),
    (3.9, 5.1, 3.6, 3.9, "wood"), (6, 1.8, 3, 3.3, "wood"),
]
# Least corner (x, z) and length; along z also the height.
WALLS_ALONG_Z = [
    (0, 0, 8.1, 3), (1.5, 0, 1.8, 3), (6, 0, 1.8, 1.8), (9, 1.8, 3.7, 3), (7.5, 5.1, 3.7, 3), (3.9, 5.1, 3.7, 3),
    (6, 9, 3, 3), (3.9, 1.8, 2.1, 3), (6, 1.8, 2.1, 3),
]
WALLS_ALONG_X = [(1.5, 0, 4.5), (6, 1.8, 3), (3.9, 9, 2.1), (3.9, 1.8, 2.1)]


def box(texture, x, z, width, depth, height, base=0, front=None):
    return Solid(texture, (x, base, z), (x + width, base + height, z + depth), front)


def floors_and_ceilings():
    """In strips that do not overlap, so that nothing flickers."""
    xs, zs = (sorted({round(room[axis] + end * room[axis + 2], 3) for room in ROOMS for end in (0, 1)}) for axis in (0, 1))
    for x0, x1 in zip(xs, xs[1:]):
        strips = []
        for z0, z1 in zip(zs, zs[1:]):
            floors = [floor for x, z, width, depth, floor in ROOMS if x < (x0 + x1) / 2 < x + width and z < (z0 + z1) / 2 < z + depth]
            if floors and strips and strips[-1][0] == floors[-1] and strips[-1][2] == z0:
                strips[-1][2] = z1
            elif floors:
                strips.append([floors[-1], z0, z1])
        for floor, z0, z1 in strips:
            yield Solid(floor, (x0, -0.2, z0), (x1, 0, z1))
            yield Solid("plaster", (x0, 3, z0), (x1, 3.2, z1))


def house():
    yield from floors_and_ceilings()
    yield from (box("plaster", x, z, 0.2, length, height) for x, z, length, height in WALLS_ALONG_Z)
    yield from (box("plaster", x, z, length, 0.2, 3) for x, z, length in WALLS_ALONG_X)
    yield from (box("wood", x, z, 0.05, length, 0.02, 1) for x, z, length in ((0, 8.1, 1.9), (2.3, 10, 2.1)))
    yield from (box("wood", x, z, length, 0.05, 0.02, 1) for x, z, length in ((0, 10, 2.3), (2.3, 12.1, 3.4)))
    yield from (box("plaster", 2.3, z, 0.2, 0.2, 3) for z in (12, 9.9))
    yield box("wood", 0, 9.9, 0.1, 0.2, 1.1)
    # A sofa, a table, a picture, a counter and two beds.
    yield from (box("blue", 3.1, 5.6, 0.55, 2, 0.45), box("blue", 3.65, 5.6, 0.25, 2, 0.9))
    yield from (box("wood", 1.9, 6, 0.7, 1.2, 0.05, 0.42), box("plaster", 2.1, 6.3, 0.3, 0.6, 0.42))
    yield from (box("orange", 0.2, 3, 0.03, 1.6, 0.9, 1.2), box("red", 3.87, 2.3, 0.03, 1.1, 0.8, 1.3), box("wood", 2.6, 0.2, 3, 0.6, 0.9))
    yield from (box("red", 5.5, 6.6, 2, 1.6, 0.5), box("orange", 8, 2, 1, 2, 0.5))


def playground():
    yield box("paving", -14, -14, 28, 28, 0.2, -0.2)
    yield from (box("blue", x, -14, 0.5, 28, 1.5) for x in (-14, 13.5))
    yield from (box("blue", -13.5, z, 27, 0.5, 1.5) for z in (-14, 13.5))
    # A terrace with stairs, a gentle ramp, a steep one and one too steep to walk.
    yield box("blue", -11, 7, 13, 4, 2)
    yield from (box("orange", -1, 3 + 0.4 * step, 3, 0.4, 0.2 * (step + 1)) for step in range(10))
    yield from (box(texture, x, 7 - run, 2.5, run, 2, front=0) for texture, x, run in (("orange", -4.5, 6), ("orange", -7.75, 3), ("red", -11, 1.4)))
    # A tower, which the lift serves, and a tunnel to crouch through.
    yield box("blue", 8, 7, 4, 4, 4)
    yield from (box("orange", x, -5, 0.4, 4, 1.3) for x in (-9, -7))
    yield box("orange", -9, -5, 2.4, 4, 0.3, 1.3)
    yield from (box("wood", x, z, size, size, size) for x, z, size in ((9, -8, 1.6), (8, -7.7, 0.9), (-11, -11, 1.2)))


def cottage(x, z, width, depth, height, walls, roof):
    """With a ridge along x, and a door and windows in front and behind."""
    yield box(walls, x, z, width, depth, height)
    half, rise = depth / 2 + 0.25, 0.12 + 0.4 * depth
    yield box(roof, x - 0.2, z - 0.25, width + 0.4, half, rise, height, front=height + 0.12)
    yield box(roof, x - 0.2, z + depth / 2, width + 0.4, half, 0.12, height, front=height + rise)
    yield box("plaster", x + 0.7, z + 0.8, 0.5, 0.5, rise + 0.1, height)
    yield box("wood", x + width / 2 - 0.45, z - 0.04, 0.9, depth + 0.08, 1.7)
    for base in (0.9, 2.4)[: 1 + (height > 3.3)]:
        yield from (box("blue", left, z - 0.03, 0.7, depth + 0.06, 0.7, base) for left in (x + 0.5, x + width - 1.2))


def town():
    """demo/scenes/town.cpp knows where the gateways and the terrace are."""
    yield box("paving", -26, -18, 52, 36, 0.2, -0.2)
    # The market: a wall with a gateway 3 wide in each side, round a fountain and four stalls.
    for side in (-1, 1):
        yield from (box("plaster", x, 7 * side - 0.3, 7.5, 0.6, 1.5) for x in (-9.3, 1.8))
        yield from (box("plaster", 9 * side - 0.3, z, 0.6, 4.9, 1.5) for z in (-6.7, 1.8))
        for end in (-1, 1):
            yield box("orange", 1.8 * end - 0.3, 7 * side - 0.4, 0.6, 0.8, 2)
            yield box("orange", 9 * side - 0.4, 1.8 * end - 0.3, 0.8, 0.6, 2)
            yield box("wood", 5.5 * side - 1.1, 4.5 * end - 0.5, 2.2, 1, 0.7)
            yield box("red" if side == end else "orange", 5.5 * side - 0.9, 4.5 * end - 0.35, 1.8, 0.7, 0.15, 0.7)
    yield from (box("plaster", -1.3, -1.3, 2.6, 2.6, 0.55), box("blue", -1.05, -1.05, 2.1, 2.1, 0.03, 0.55), box("plaster", -0.2, -0.2, 0.4, 0.4, 1.7))
    # A terrace that only ladders lead to.
    yield box("tiles", -6, 12, 12, 6, 2.5)
    houses = [(x, 12, 5, 4, 3.6) for x in (-23, -14.5, 9.5, 18)]
    houses += [(x, z, 6, 4, 2.4 + 1.2 * (x * z > 0)) for x in (-21, 15) for z in (-7, 3)]
    houses += [(x, -15, 5, 3.4, 2.2) for x in (-21, -10, 5, 16)]
    for index, plan in enumerate(houses):
        yield from cottage(*plan, "plaster", ("red", "orange", "red", "wood", "orange")[index % 5])


def write_all(media):
    lamps = [(x + width / 2, 2.2, z + depth / 2) for x, z, width, depth, floor in ROOMS if floor != "paving"]
    write_level(media, "house", list(house()), lamps, 12)
    write_level(media, "playground", list(playground()), [], 8)
    write_level(media, "town", list(town()), [], 4)
