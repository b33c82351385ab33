"""The robot and the props, in metres."""

import math

from b3d import Joint, Mesh, add, unit
from textures import swatch

# First and last frames; demo/kit.cpp and tour.irr name the same.
IDLE, WALK, RUN, JUMP = (0, 60), (70, 100), (110, 130), (140, 152)


def blob(mesh, colour, centre, half, round_up=0.35, round_across=0.35, detail=12):
    """A box with rounded edges: 1 makes a direction fully round, and near 0 sharp."""

    def power(value, exponent):
        return math.copysign(abs(value) ** exponent, value) if abs(value) > 1e-9 else 0

    def vertex(row, column):
        up, around = math.pi * (row / (detail * 2 // 3) - 0.5), 2 * math.pi * column / detail

        def shape(up_exponent, across_exponent):
            ring = power(math.cos(up), up_exponent)
            return ring * power(math.cos(around), across_exponent), power(math.sin(up), up_exponent), ring * power(math.sin(around), across_exponent)

        position = add(centre, [size * part for size, part in zip(half, shape(round_up, round_across))])
        normal = unit([part / size for size, part in zip(half, shape(2 - round_up, 2 - round_across))])
        return position, normal, swatch(colour) if colour else (column / detail, 0.5 + up / math.pi)

    rows = [[vertex(row, column) for column in range(detail + 1)] for row in range(detail * 2 // 3 + 1)]
    return mesh.add_grid("palette" if colour else "ball", rows)


def robot_pose(frame):
    """The hips' height from standing, and each joint's swing in degrees: positive takes a limb forward."""
    clip = next(clip for clip in (IDLE, WALK, RUN, JUMP) if frame <= clip[1])
    share = (frame - clip[0]) / (clip[1] - clip[0])
    phase = 2 * math.pi * share
    swing, knee, elbow, lean, bob = {WALK: (25, 45, 20, 3, 0.025), RUN: (42, 90, 80, 12, 0.04)}.get(clip, (0, 0, 10, 0, 0))
    angles = {"torso": -lean, "head": lean + (2 * math.sin(phase) if clip == IDLE else 0)}
    for side, offset in (("left", 0), ("right", math.pi)):
        stride = math.sin(phase + offset)
        bend = knee * max(0, math.cos(phase + offset + 0.35)) ** 2 + knee / 8
        limbs = [swing * stride + knee / 6, -bend, -swing * stride, elbow]
        if clip == IDLE:
            limbs[2] = 2.5 * math.sin(phase)
        elif clip == JUMP:
            tuck = math.sin(share * math.pi / 2)
            limbs = [(50 if offset else 10) * tuck, -65 * tuck, (-35 if offset else 45) * tuck, 55 * tuck]
        angles.update(zip((f"{side}_{part}" for part in ("thigh", "shin", "arm", "forearm")), limbs))
    return bob * (math.cos(2 * phase) - 1), angles


def write_robot(path):
    """1.8 high, facing +X, with its feet at the origin."""
    mesh, joints = Mesh(), []

    def joint(name, parent, place, *parts):
        result = Joint(name, place, vertices=[index for part in parts for index in blob(mesh, *part)])
        joints.append(result)
        if parent:
            parent.children.append(result)
        return result

    hips = joint("hips", None, (0, 0.9, 0), ("dark", (0, 0.92, 0), (0.11, 0.1, 0.17), 0.6, 0.6))
    torso = joint(
        "torso", hips, (0, 1, 0),
        ("white", (0, 1.22, 0), (0.15, 0.22, 0.22), 0.45, 0.45),
        ("orange", (0.13, 1.27, 0), (0.035, 0.08, 0.12)),
        ("orange", (-0.18, 1.24, 0), (0.07, 0.15, 0.15)),
        ("dark", (0, 1.46, 0), (0.05, 0.06, 0.05), 0.3, 1),
    )
    joint(
        "head", torso, (0, 1.52, 0),
        ("white", (0, 1.64, 0), (0.16, 0.15, 0.18), 0.55, 0.55),
        ("dark", (0.11, 1.645, 0), (0.06, 0.08, 0.135), 0.45, 0.45),
        *[("cyan", (0.165, 1.65, z), (0.012, 0.032, 0.025), 1, 1, 6) for z in (-0.058, 0.058)],
        ("orange", (0, 1.64, 0), (0.055, 0.055, 0.21), 1, 0.4),
    )
    for side, z in (("left", 1), ("right", -1)):
        thigh = joint(f"{side}_thigh", hips, (0, 0.88, 0.11 * z), ("white", (0, 0.69, 0.11 * z), (0.08, 0.19, 0.08), 0.5, 0.7))
        joint(
            f"{side}_shin", thigh, (0, 0.48, 0.11 * z),
            ("dark", (0, 0.48, 0.11 * z), (0.065, 0.065, 0.065), 1, 1),
            ("white", (0, 0.27, 0.11 * z), (0.07, 0.18, 0.07), 0.5, 0.7),
            ("orange", (0.045, 0.05, 0.11 * z), (0.14, 0.05, 0.08), 0.45, 0.5),
        )
        arm = joint(
            f"{side}_arm", torso, (0, 1.36, 0.28 * z),
            ("orange", (0, 1.36, 0.28 * z), (0.085, 0.085, 0.085), 1, 1),
            ("steel", (0, 1.21, 0.29 * z), (0.045, 0.14, 0.045), 0.5, 1),
        )
        joint(
            f"{side}_forearm", arm, (0, 1.08, 0.29 * z),
            ("white", (0, 0.97, 0.29 * z), (0.06, 0.13, 0.06), 0.5, 0.7),
            ("dark", (0, 0.8, 0.29 * z), (0.055, 0.06, 0.045), 0.7, 0.7),
        )
    for first, last in (IDLE, WALK, RUN, JUMP):
        for frame in range(first, last + 1):
            height, angles = robot_pose(frame)
            for each in joints:
                each.keys.append((frame, (0, height if each is hips else 0, 0), angles.get(each.name, 0)))
    mesh.write(path, hips, JUMP[1] + 1)


# Those that aim or travel face +Z.
PROPS = {
    "ball": [(None, (0, 0, 0), (1, 1, 1), 1, 1, 24)],
    "pellet": [("yellow", (0, 0, 0), (1, 1, 1), 1, 1, 6)],
    "marker": [("orange", (0, 0, 0), (1, 0.12, 1), 0.3, 1, 24), ("white", (0, 0.04, 0), (0.55, 0.12, 0.55), 0.3, 1, 24)],
    "post": [("dark", (0, 0.07, 0), (0.5, 0.07, 0.5), 0.2, 1, 24), ("steel", (0, 0.45, 0), (0.16, 0.4, 0.16), 0.1, 1)],
    "mount": [("blue", (0, -0.33, 0), (0.45, 0.06, 0.45), 0.2, 1, 24)] + [("blue", (x, -0.1, 0), (0.05, 0.26, 0.2)) for x in (-0.35, 0.35)],
    "gun": [
        ("white", (0, 0, 0), (0.28, 0.24, 0.36), 0.55, 0.55, 18),
        ("dark", (0, 0, 0.65), (0.07, 0.07, 0.45), 0.3, 0.2),
        ("orange", (0, 0, 1.05), (0.1, 0.1, 0.1), 1, 0.3),
        ("orange", (0, 0.22, -0.02), (0.1, 0.05, 0.22)),
    ],
    "drone": [("red", (0, 0, 0), (0.26, 0.16, 0.42), 0.8, 0.8, 18), ("white", (0, 0, -0.05), (0.75, 0.035, 0.16), 0.6, 0.5), ("cyan", (0, 0.1, 0.18), (0.12, 0.1, 0.16), 1, 1)],
    "pawn": [("blue", (0, 0.3, 0), (0.2, 0.3, 0.2), 0.7, 1, 6), ("white", (0, 0.42, 0.14), (0.13, 0.07, 0.12), 1, 1, 6)],
    "highlight": [("orange", (0, 0.31, 0), (0.22, 0.32, 0.22), 0.7, 1, 6), ("yellow", (0, 0.02, 0), (0.3, 0.015, 0.3), 0.3, 1)],
    "gate": [("green", (0, 0.7, 0), (1.55, 0.7, 0.12), 0.02, 0.02, 24), ("yellow", (0, 1.25, 0), (1.55, 0.08, 0.14), 0.02, 0.02, 24)],
    "ladder": [("brown", (x, 1.55, 0), (0.05, 1.55, 0.05), 0.02, 1, 6) for x in (-0.4, 0.4)] + [("brown", (0, 0.3 + 0.4 * rung, 0), (0.4, 0.04, 0.04), 0.3, 0.3, 6) for rung in range(7)],
    "lift": [("yellow", (0, -0.1, 0), (1.2, 0.1, 1.2), 0.02, 0.02, 24)],
    "turntable": [("steel", (0, 0.05, 0), (2.5, 0.15, 2.5), 0.02, 1, 36), ("yellow", (0, 0.15, 0), (2.4, 0.056, 0.2), 0.02, 0.02, 24), ("orange", (1.9, 0.55, 0), (0.25, 0.35, 0.25), 0.2, 0.2)],
    "red_panel": [("red", (0, 0, 0), (2, 2, 0.02), 0.02, 0.02, 24)],
    "green_panel": [("green", (0, 0, 0), (2, 2, 0.02), 0.02, 0.02, 24)],
    "rod": [("dark", (0, 0, 0), (0.025, 0.025, 5), 0.02, 0.02, 24)],
    "tree": [("brown", (0, 0.4, 0), (0.12, 0.7, 0.12), 0.2, 1, 6), ("leaf", (0, 1.5, 0), (0.85, 0.8, 0.85), 1, 1, 9), ("green", (0.15, 2.2, -0.1), (0.55, 0.55, 0.55), 1, 1, 9)],
    "coin": [("yellow", (0, 0, z), (0.25, 0.25, 0.03), 1, 1, 24) for z in (-0.012, 0.012)] + [("orange", (0, 0, 0), (0.035, 0.13, 0.05))],
}
# Two spots show the spin.
for name, colour, spot in [(each, each, "white") for each in ("red", "yellow", "blue", "green")] + [("black", "dark", "white"), ("white", "white", "red")]:
    PROPS[f"{name}_ball"] = [(colour, (0, 0, 0), (1, 1, 1), 1, 1, 18)] + [(spot, (0, y, 0), (0.36, 0.12, 0.36), 1, 1, 9) for y in (-0.9, 0.9)]


def prism(mesh, colour, outline, low, high):
    """With a flat top and sharp edges. The outline is convex, of (x, z)."""
    uv = swatch(colour)
    middle = [sum(parts) / len(outline) for parts in zip(*outline)]
    ring = outline + outline[:1]
    mesh.add_grid("palette", [[((x, high, z), (0, 1, 0), uv) for x, z in row] for row in (ring, [middle] * len(ring))])
    for a, b in zip(ring, ring[1:]):
        normal = unit((b[1] - a[1], 0, a[0] - b[0]))
        if normal[0] * (a[0] - middle[0]) + normal[2] * (a[1] - middle[1]) < 0:
            normal = add((0, 0, 0), normal, -1)
        mesh.add_grid("palette", [[((x, y, z), normal, uv) for x, z in (a, b)] for y in (low, high)])


def rectangle(x0, z0, x1, z1):
    return [(x0, z0), (x1, z0), (x1, z1), (x0, z1)]


def circle(x, z, radius):
    return [(x + radius * math.cos(step * math.pi / 12), z + radius * math.sin(step * math.pi / 12)) for step in range(24)]


def write_pool(media):
    """The cloth is at y = 0, 0.8 above the feet. demo/scenes/pool.cpp knows the sizes and where the holes are."""
    x, z, rubber, wood = 1.27, 0.635, 0.05, 0.16
    table, cushions, cue = Mesh(), Mesh(), Mesh()
    prism(table, "leaf", rectangle(-x - 0.12, -z - 0.12, x + 0.12, z + 0.12), -0.1, 0)
    for side in (-1, 1):
        prism(table, "brown", rectangle(-x - wood, side * (z + 0.115), x + wood, side * (z + wood)), -0.16, 0.04)
        prism(table, "brown", rectangle(side * (x + 0.115), -z - 0.115, side * (x + wood), z + 0.115), -0.16, 0.04)
        prism(table, "dark", circle(0, side * (z + 0.05), 0.065), 0, 0.003)
        prism(table, "dark", rectangle(-0.065, side * (z + 0.05), 0.065, side * (z + 0.12)), 0, 0.003)
        # The mouths are 0.116 wide at the corners and 0.13 at the sides.
        prism(cushions, "green", [(side * x, 0.082 - z), (side * x, z - 0.082), (side * (x + rubber), z - 0.032), (side * (x + rubber), 0.032 - z)], 0, 0.04)
        prism(table, "brown", [(side * (x + rubber), 0.032 - z), (side * (x + rubber), z - 0.032), (side * (x + 0.115), z + 0.033), (side * (x + 0.115), -z - 0.033)], 0, 0.04)
        for end in (-1, 1):
            def quarter(*points):
                return [(end * along, side * across) for along, across in points]

            prism(cushions, "green", quarter((0.065, z), (x - 0.082, z), (x - 0.032, z + rubber), (0.06, z + rubber)), 0, 0.04)
            prism(table, "brown", quarter((0.06, z + rubber), (x - 0.032, z + rubber), (x + 0.033, z + 0.115), (0.06, z + 0.115)), 0, 0.04)
            prism(table, "dark", circle(end * (x + 0.02), side * (z + 0.02), 0.065), 0, 0.003)
            prism(table, "dark", quarter((x - 0.04, z + 0.045), (x + 0.045, z - 0.04), (x + 0.12, z + 0.035), (x + 0.12, z + 0.12), (x + 0.035, z + 0.12)), 0, 0.003)
            prism(table, "brown", circle(end * (x - 0.1), side * (z - 0.05), 0.08), -0.8, -0.1)
            for diamond in (1, 2, 3):
                prism(table, "white", circle(end * x * diamond / 4, side * (z + 0.1), 0.007), 0.04, 0.043)
    # It points along +Z, at a ball at its origin.
    for colour, tip, butt, radius in (("blue", 0.03, 0.04, 0.007), ("white", 0.04, 0.75, 0.008), ("dark", 0.75, 1.45, 0.013)):
        rings = [(0, tip), (radius, tip), (radius, butt), (0, butt)]
        cue.add_grid("palette", [[((size * u, size * v, -back), (u, v, 0.1 if back == tip else -0.1), swatch(colour)) for u, v in circle(0, 0, 1) + [(1, 0)]] for size, back in rings])
    for name, mesh in (("pool_table", table), ("cushions", cushions), ("cue", cue)):
        mesh.write(media / f"{name}.b3d")


def write_pit(path):
    """2.8 square inside, with a rim that is low enough to step over."""
    mesh = Mesh()
    for side in (-1, 1):
        prism(mesh, "blue", rectangle(-1.7, 1.4 * side, 1.7, 1.7 * side), 0, 0.28)
        prism(mesh, "blue", rectangle(1.4 * side, -1.4, 1.7 * side, 1.4), 0, 0.28)
    mesh.write(path)


def write_ground(path):
    """A round plaza of radius 20 in grass. The rings keep the software driver's textures sharp."""
    mesh = Mesh(lit=False)
    for texture, metres, radii in (("paving", 4, range(0, 21, 2)), ("grass", 12, [20 * 1.3**step for step in range(13)])):
        places = [[(radius * math.cos(step * math.pi / 24), 0, radius * math.sin(step * math.pi / 24)) for step in range(49)] for radius in radii]
        mesh.add_grid(texture, [[(place, (0, 1, 0), (place[0] / metres, place[2] / metres)) for place in ring] for ring in places])
    mesh.write(path)


def write_all(media):
    write_robot(media / "robot.b3d")
    write_ground(media / "ground.b3d")
    write_pool(media)
    write_pit(media / "pit.b3d")
    for name, parts in PROPS.items():
        mesh = Mesh()
        for part in parts:
            blob(mesh, *part)
        mesh.write(media / f"{name}.b3d")
