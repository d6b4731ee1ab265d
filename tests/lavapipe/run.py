# SPDX-License-Identifier: MIT

"""Draws generated pipelines on lavapipe, and holds the interpreter's pixels against those.

Meson names the two programs in NIRCHECK_DRAW and NIRCHECK_INTERPRET. The first is empty if Vulkan's
headers are missing.
"""

import math
import os
import platform
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import harness
from scenes import ATTRIBUTES, KINDS, OUTPUTS, SIZE, Scene

PIPELINES = 51
QUADS = 4  # across, and down
LOWERED = "nir_lower_vars_to_ssa,nir_lower_io_passes"

# Of the 64 pixels of a term that jumps, so many may lie on the other side of an edge.
MOST_JUMPS = 1


def find_lavapipe():
    folder = Path("/usr/share/vulkan/icd.d")
    paths = [folder / f"lvp_icd.{platform.machine()}.json", folder / "lvp_icd.json"]
    return next((path for path in paths if path.exists()), None)


def run(*command, **options):
    process = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert process.returncode == 0, f"{command[0]}:\n{process.stdout}{process.stderr}"
    return process.stdout


def pixels_of(scene):
    """In the order of quads and their lanes."""
    return [(scene.origin[0] + 2 * (quad % QUADS) + lane % 2,
             scene.origin[1] + 2 * (quad // QUADS) + lane // 2)
            for quad in range(QUADS * QUADS) for lane in range(4)]


def is_covered(scene, pixel):
    """By the top-left rule. Sixteenths of a pixel multiply exactly."""
    corners = [corner[:2] for corner in scene.window]
    (ax, ay), (bx, by), (cx, cy) = corners
    if (bx - ax) * (cy - ay) < (by - ay) * (cx - ax):
        corners.reverse()
    x, y = pixel[0] + 0.5, pixel[1] + 0.5
    return all(((bx - ax) * (y - ay) - (by - ay) * (x - ax), ay - by, bx - ax) > (0, 0, 0)
               for (ax, ay), (bx, by) in zip(corners, corners[1:] + corners[:1]))


def launch_of(scene):
    def floats(vectors):
        numbers = [x for vector in vectors for x in vector]
        return f"size={4 * len(numbers)}\nholds float {' '.join(map(str, numbers))}"

    uncovered = sum(1 << i for i, p in enumerate(pixels_of(scene)) if not is_covered(scene, p))
    inputs = [floats(vertex[i] for vertex in scene.vertices) for i in range(ATTRIBUTES)]
    inputs += [floats(scene.constants)] + [texture.for_launch() for texture in scene.textures]
    return "\n".join([
        "draw vertices=3",
        f"raster origin={scene.origin[0]} {scene.origin[1]} quads={QUADS} {QUADS} "
        f"uncovered={uncovered:#x}",
        f"window {' '.join(str(x) for corner in scene.window for x in corner)}",
        *(f"input {i} {text}" for i, text in enumerate(inputs)), ""])


def write_scene(folder, scene):
    folder.mkdir()
    (folder / "glsl.vert").write_text(scene.vertex_shader())
    (folder / "glsl.frag").write_text(scene.fragment_shader())
    run("glslangValidator", "-V", "glsl.vert", "glsl.frag", cwd=folder)
    for stage in ("vert", "frag"):
        (folder / f"{stage}.spv").rename(folder / f"shader.{stage}.spv")
    (folder / "scene.bin").write_bytes(scene.for_vulkan())
    (folder / "launch.txt").write_text(launch_of(scene))
    return folder


def drawn_colours(folder, scene):
    """By pixel, the components of all outputs."""
    floats = struct.unpack(f"{OUTPUTS * SIZE * SIZE * 4}f", (folder / "pixels.bin").read_bytes())
    return [[floats[((output * SIZE + y) * SIZE + x) * 4 + c]
             for output in range(OUTPUTS) for c in range(4)] for x, y in pixels_of(scene)]


def interpreted_colours(chain, folders):
    lines = run(os.environ["NIRCHECK_INTERPRET"], chain, *folders).splitlines()
    rows, count = [list(map(float, line.split())) for line in lines], 4 * QUADS * QUADS
    assert len(rows) == count * len(folders)
    return [rows[at:at + count] for at in range(0, len(rows), count)]


def distance(a, b):
    """NaN is a pixel that is not drawn."""
    if math.isnan(a) or math.isnan(b):
        return 0 if math.isnan(a) and math.isnan(b) else math.inf
    return abs(a - b)


def disagreements(scene, drawn, interpreted):
    """By the number of an output."""
    found = {}
    for output, term in enumerate(scene.terms):
        part = slice(4 * output, 4 * output + 4)
        wrong = [(pixel, theirs[part], ours[part])
                 for pixel, theirs, ours in zip(pixels_of(scene), drawn, interpreted)
                 if max(map(distance, theirs[part], ours[part])) > term.tolerance]
        if len(wrong) > MOST_JUMPS * term.jumps:
            found[output] = (f"{term.kind}: {len(wrong)} pixels differ. At {wrong[0][0]} lavapipe "
                             f"has {wrong[0][1]} and we have {wrong[0][2]}, for {term.code}")
    return found


class Pixels(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        lavapipe = find_lavapipe()
        if not lavapipe or not os.environ["NIRCHECK_DRAW"]:
            raise unittest.SkipTest("it needs mesa-vulkan-drivers and libvulkan-dev")
        folder = tempfile.TemporaryDirectory(prefix="nircheck-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.tmp = Path(folder.name)
        cls.scenes = [Scene(seed) for seed in range(PIPELINES)]
        cls.folders = [write_scene(cls.tmp / str(i), scene) for i, scene in enumerate(cls.scenes)]

        # No other driver and no layer is loaded, and nothing is left in the user's cache.
        device = run(os.environ["NIRCHECK_DRAW"], *cls.folders, env={
            "VK_DRIVER_FILES": str(lavapipe), "VK_ICD_FILENAMES": str(lavapipe),
            "VK_LOADER_LAYERS_DISABLE": "~all~", "NODEVICE_SELECT": "1",
            "MESA_SHADER_CACHE_DISABLE": "true", "LP_NUM_THREADS": "0"})
        assert device.startswith("llvmpipe"), device
        cls.drawn = list(map(drawn_colours, cls.folders, cls.scenes))

    def check(self, chain):
        interpreted = interpreted_colours(chain, self.folders)
        found = map(disagreements, self.scenes, self.drawn, interpreted)
        wrong = [f"pipeline {seed}, {text}"
                 for seed, texts in enumerate(found) for text in texts.values()]
        self.assertFalse(wrong, "\n" + "\n".join(wrong))

    def test_with_variables(self):
        self.check("")

    def test_with_lowered_io(self):
        self.check(LOWERED)

    def test_enough_is_drawn_and_some_lanes_are_helpers(self):
        counts = [sum(not math.isnan(colours[0]) for colours in drawn) for drawn in self.drawn]
        print(f"# {sum(counts)} pixels of {len(counts)} pipelines are compared")
        self.assertGreaterEqual(min(counts), 8)
        self.assertGreater(sum(count < 64 for count in counts), PIPELINES / 2)

    def test_a_mistake_is_seen(self):
        """Only the interpreter is given the mistake, in pipelines that have every kind of term."""
        seeds = range(math.ceil(len(KINDS) / OUTPUTS))
        for mistake in Scene.MISTAKES:
            with self.subTest(mistake):
                scenes = [Scene(seed, mistake) for seed in seeds]
                folders = [write_scene(self.tmp / f"{mistake}-{seed}", scenes[seed])
                           for seed in seeds]
                changed, seen = set(), set()
                for seed, colours in zip(seeds, interpreted_colours("", folders)):
                    changed |= {(seed, i) for i in range(OUTPUTS)
                                if scenes[seed].terms[i] != self.scenes[seed].terms[i]}
                    seen |= {(seed, i)
                             for i in disagreements(scenes[seed], self.drawn[seed], colours)}
                print(f"# a wrong {mistake} shows in {len(changed & seen)} of {len(changed)} terms")
                self.assertTrue(changed)
                self.assertEqual(changed - seen, set())


if __name__ == "__main__":
    harness.main()
