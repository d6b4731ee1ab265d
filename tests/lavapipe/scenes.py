# SPDX-License-Identifier: MIT

"""Generates pipelines: a vertex and a fragment shader, their textures, and a triangle.

Each of the fragment shader's four outputs is one term, such as a lookup or a derivative. The kinds
of term take turns, so that a few dozen pipelines have all of them.
"""

import random
import struct
from dataclasses import dataclass

SIZE = 32  # of the framebuffer; these four are also in draw.c
OUTPUTS = 4
ATTRIBUTES = 4
CONSTANTS = 4

EXACT = 2e-3
# llvmpipe's logarithm is a broken line, which puts a level of detail off by up to 0.09.
BY_GRADIENT = 0.09
# Vulkan lets the length of a gradient be estimated within a factor of the root of 2.
CUBE_LEVEL = 0.5 + BY_GRADIENT

# By the end of a sampler's type: VkImageViewType, the coordinates without the layer, and the size.
SHAPES = {
    "1D": (0, 1, (16, 1, 1)),
    "2D": (1, 2, (16, 12, 1)),
    "3D": (2, 3, (8, 6, 4)),
    "Cube": (3, 3, (8, 8, 6)),
    "1DArray": (4, 1, (13, 1, 3)),
    "2DArray": (5, 2, (10, 7, 3)),
    "CubeArray": (6, 3, (4, 4, 12)),
}
ADDRESSING = ["REPEAT", "MIRRORED_REPEAT", "CLAMP_TO_EDGE", "CLAMP"]  # by VkSamplerAddressMode
COMPARISONS = {1: "LESS", 3: "LEQUAL", 4: "GREATER", 6: "GEQUAL"}  # by VkCompareOp
FLAT = ["1D", "2D", "3D", "1DArray", "2DArray"]
SHADOWS = ["2DShadow", "2DArrayShadow", "CubeShadow"]
GATHERS = ["2D", "2DArray", "Cube", "CubeArray"]


def vec(count, prefix=""):
    return f"{prefix}vec{count}" if count > 1 else {"": "float", "i": "int"}[prefix]


class Texture:
    def __init__(self, rng, kind, number, may_jump):
        """With `may_jump`, it may take the nearest texel or level."""
        self.name = f"t{number}"
        self.shadow = kind.endswith("Shadow")
        self.integer = kind.startswith("i")
        shape = kind.removesuffix("Shadow").removeprefix("i")
        self.type = f"isampler{shape}" if self.integer else f"sampler{kind}"
        self.array, self.cube = "Array" in shape, "Cube" in shape
        self.view_type, self.axes, self.size = SHAPES[shape]
        self.levels = 3
        self.linear = not self.integer and (not may_jump or rng.random() < 0.7)
        self.mip_linear = not self.integer and (not may_jump or rng.random() < 0.7)
        # Vulkan's border for a depth or an integer is not OpenCL's.
        self.addressing = rng.randrange(3 if self.shadow or self.integer else 4)
        self.comparison = rng.choice(list(COMPARISONS))

        count = 0
        for level in range(self.levels):
            width, height, depth = (max(n >> level, 1) for n in self.size)
            count += width * height * (depth if shape == "3D" else self.size[2])
        self.texels = [rng.randrange(-99, 100) if self.integer else rng.randrange(257) / 256
                       for _ in range(count * (1 if self.shadow else 4))]

    def for_vulkan(self):
        vk_format = 126 if self.shadow else 108 if self.integer else 109
        texels = struct.pack(f"{len(self.texels)}{'i' if self.integer else 'f'}", *self.texels)
        return struct.pack("11I", self.view_type, vk_format, *self.size, self.levels, self.linear,
                           self.mip_linear, self.addressing, self.comparison, len(texels)) + texels

    def for_launch(self):
        channels = "RGBA SIGNED_INT32" if self.integer else "RGBA FLOAT"
        channels = "R FLOAT" if self.shadow else channels
        return (f"size={4 * len(self.texels)} image={' '.join(map(str, self.size))} "
                f"levels={self.levels} format={channels} sampler normalized_coords=1 "
                f"addressing_mode={ADDRESSING[self.addressing]} "
                f"filter_mode={'LINEAR' if self.linear else 'NEAREST'} "
                f"{'mip_linear ' * self.mip_linear}compare={COMPARISONS[self.comparison]}\n"
                f"holds {'int' if self.integer else 'float'} {' '.join(map(str, self.texels))}")


@dataclass
class Term:
    kind: str
    code: str
    tolerance: float = EXACT
    jumps: bool = False  # a rounding error can take a pixel to another texel, or a cube's face


class Scene:
    """`mistake` is None, or one of MISTAKES. It changes nothing else."""

    MISTAKES = ["level", "coordinate", "gradient", "offset", "layer"]

    def __init__(self, seed, mistake=None):
        self.rng = rng = random.Random(seed)
        self.mistake = mistake
        self.textures = []

        # Window coordinates in sixteenths of a pixel, which no rasterizer rounds.
        corners = [(1, 1), (26, 2), (3, 26)]
        self.window = [(x + rng.randrange(64) / 16, y + rng.randrange(64) / 16,
                        rng.randrange(1, 16) / 16, rng.choice([1, 1.25, 1.5, 2]))
                       for x, y in corners]
        rng.shuffle(self.window)
        # The pixels that are compared: eight by eight, some of them outside the long edge.
        self.origin = rng.choice([(6, 6), (10, 10), (14, 6)])
        self.vertices = [[((2 * x / SIZE - 1) * w, (2 * y / SIZE - 1) * w, z * w, w)] +
                         [self.numbers() for _ in range(ATTRIBUTES - 1)]
                         for x, y, z, w in self.window]
        self.constants = [self.numbers() for _ in range(CONSTANTS)]

        self.vertex_lookup = self.texture(rng.choice(FLAT), may_jump=False)
        self.vertex_coord = self.coord(self.vertex_lookup, ["a1", "a2", "a3"])
        self.discards = rng.random() < 0.25
        self.terms = [KINDS[(seed * OUTPUTS + i) % len(KINDS)](self) for i in range(OUTPUTS)]

    def numbers(self):
        return tuple(self.rng.randrange(-256, 257) / 256 for _ in range(4))

    def number(self, low, high):
        return f"{self.rng.uniform(low, high):.3f}"

    def wrong(self, mistake, text):
        return text if self.mistake == mistake else ""

    def texture(self, kind, may_jump=True):
        self.textures.append(Texture(self.rng, kind, len(self.textures), may_jump))
        return self.textures[-1]

    def value(self, count, sources=("smooth_", "linear_", "sampled")):
        """An expression of about -1 to 1 that changes from pixel to pixel."""
        a, b = (f"{self.rng.choice(sources)}.{''.join(self.rng.sample('xyzw', count))}"
                for _ in range(2))
        constant = f"c[{self.rng.randrange(CONSTANTS)}].{'xyzw'[:count]}"
        return self.rng.choice([a, f"({a} * {b} + {constant})", f"({a} - {b} * {constant})",
                                f"mix({a}, {b}, 0.25)"])

    def position(self, texture, sources=("smooth_", "linear_")):
        scaled = f"{self.value(texture.axes, sources)} * {self.number(0.7, 5)}"
        if texture.cube:  # away from the centre, where a face changes with every pixel
            scaled += f" + 3.0 * normalize(c[{self.rng.randrange(CONSTANTS)}].xyz)"
        elif ADDRESSING[texture.addressing].startswith("CLAMP"):  # mostly inside
            scaled = f"0.5 + 0.52 * sin(3.0 * {scaled})"
        return f"({scaled})"

    def coord(self, texture, sources=("smooth_", "linear_")):
        parts = [self.position(texture, sources) + self.wrong("coordinate", " + 0.3")]
        if texture.array:
            layer = self.rng.choice([-0.8, 0.3, 0.7, 1.2, 1.9, 4.0])
            parts.append(f"{self.wrong('layer', '1.0 - ')}{layer}")
        return f"{vec(texture.axes + texture.array)}({', '.join(parts)})"

    def reference(self):
        return f"(0.5 + 0.2 * {self.value(1)})"

    def compared_coord(self, texture):
        if not texture.shadow:
            return self.coord(texture)
        return f"vec{texture.axes + texture.array + 1}({self.coord(texture)}, {self.reference()})"

    def level(self):
        return f"(0.9 + {self.value(1)}{self.wrong('level', ' + 1.0')})"

    def whole_level(self, texture):
        """The same for all pixels, as llvmpipe gives the size of its first lane's level."""
        return f"(number + {self.rng.randrange(3) + (self.mistake == 'level')}) % {texture.levels}"

    def offset(self, axes):
        numbers = [self.rng.randrange(-4, 4) + (self.mistake == "offset") for _ in range(axes)]
        return f"{vec(axes, 'i')}({', '.join(map(str, numbers))})"

    def gradient(self, texture):
        scale = self.number(0.8, 2.5) if texture.cube else self.number(0.1, 0.4)
        return f"{self.value(texture.axes)} * {scale}{self.wrong('gradient', ' * 2.0')}"

    def lookup(self, kind, texture, function, *arguments, tolerance=EXACT):
        filters = texture.linear and texture.mip_linear and "Gather" not in function
        jumps = texture.shadow or not filters
        return Term(f"{kind} {texture.type}",
                    f"vec4({function}({texture.name}, {', '.join(arguments)}))", tolerance, jumps)

    def implicit(self, kinds=tuple(SHAPES)):
        t = self.texture(self.rng.choice(kinds), may_jump=False)
        return self.lookup("implicit", t, "texture", self.compared_coord(t), tolerance=BY_GRADIENT)

    def shadow(self):
        return self.implicit(SHADOWS)

    def bias(self):
        t = self.texture(self.rng.choice(list(SHAPES)), may_jump=False)
        bias = f"{self.number(0.3, 1.5)}{self.wrong('level', ' + 1.0')}"
        return self.lookup("bias", t, "texture", self.coord(t), bias, tolerance=BY_GRADIENT)

    def projected(self):
        t = self.texture(self.rng.choice(["1D", "2D", "3D"]), may_jump=False)
        coord = f"vec{t.axes + 1}({self.coord(t)}, 1.5 + 0.3 * {self.value(1)})"
        return self.lookup("projected", t, "textureProj", coord, tolerance=BY_GRADIENT)

    def explicit(self):
        t = self.texture(self.rng.choice(list(SHAPES) + ["i2D", "2DShadow"]))
        return self.lookup("explicit", t, "textureLod", self.compared_coord(t), self.level())

    def cube(self):
        t = self.texture(self.rng.choice(["Cube", "CubeArray"]), may_jump=False)
        return self.lookup("explicit", t, "textureLod", self.coord(t), self.level())

    def gradients(self):
        t = self.texture(self.rng.choice(list(SHAPES)), may_jump=False)
        return self.lookup("gradients", t, "textureGrad", self.coord(t), self.gradient(t),
                           self.gradient(t), tolerance=BY_GRADIENT)

    def with_offset(self):
        t = self.texture(self.rng.choice(FLAT))
        return self.lookup("offset", t, "textureLodOffset", self.coord(t), self.level(),
                           self.offset(t.axes))

    def gather(self):
        t = self.texture(self.rng.choice(GATHERS + SHADOWS + ["i2D"]), may_jump=False)
        last = self.reference() if t.shadow else str(self.rng.randrange(4))
        return self.lookup("gather", t, "textureGather", self.coord(t), last)

    def gather_offsets(self):
        t = self.texture(self.rng.choice(["2D", "2DArray"]), may_jump=False)
        # Before Mesa's commit 65353814a39, these read texture 0 whatever the shader says.
        self.textures.insert(0, self.textures.pop())
        offsets = f"ivec2[]({', '.join(self.offset(2) for _ in range(4))})"
        return self.lookup("gather-offsets", t, "textureGatherOffsets", self.coord(t), offsets,
                           str(self.rng.randrange(4)))

    def fetch(self):
        t = self.texture(self.rng.choice(FLAT + ["i2D", "i3D"]), may_jump=False)
        count = t.axes + t.array
        level = self.whole_level(t)
        pixel = f"ivec3(gl_FragCoord.xy, gl_FragCoord.x + gl_FragCoord.y).{'xyz'[:count]}"
        return Term(f"fetch {t.type}", f"vec4(texelFetch({t.name}, {pixel} % "
                    f"textureSize({t.name}, {level}), {level}))")

    def queries(self):
        t = self.texture(self.rng.choice(["2D", "3D", "2DArray", "CubeArray"]), may_jump=False)
        size = f"textureSize({t.name}, {self.whole_level(t)})"
        parts = [f"{size}.x", f"{size}.{'y' if t.type == 'sampler2D' else 'z'}",
                 f"textureQueryLevels({t.name})",
                 f"textureQueryLod({t.name}, {self.position(t)}).y"]
        return Term(f"queries {t.type}", f"vec4({', '.join(parts)})",
                    CUBE_LEVEL if t.cube else BY_GRADIENT, jumps=t.cube)

    def fine_derivatives(self):
        x, y = (f"sin(3.0 * {self.value(2)})" for _ in range(2))
        return Term("fine derivatives", f"vec4(dFdxFine({x}), dFdyFine({y}))"
                    f"{self.wrong('gradient', '.zwxy')} * 8.0")

    def derivatives(self):
        """Of what is linear on the screen, for a device may choose where in the quad it looks."""
        names = self.rng.sample(["dFdx", "dFdy", "dFdxCoarse", "dFdyCoarse", "fwidth"], 4)
        parts = [f"{name}(linear_.{self.rng.choice('xyzw')})" for name in names]
        return Term("derivatives",
                    f"vec4({', '.join(parts)}){self.wrong('gradient', '.yzwx')} * 16.0")

    def derivative_of_lookup(self):
        t = self.texture(self.rng.choice(FLAT), may_jump=False)
        return Term("derivative of a lookup",
                    f"fwidthFine(textureLod({t.name}, {self.coord(t)}, {self.level()}))")

    def dependent(self):
        first, second = (self.texture("2D", may_jump=False) for _ in range(2))
        inner = f"textureLod({first.name}, {self.coord(first)}, 1.5).xy"
        return Term("dependent lookup", f"texture({second.name}, {inner})", BY_GRADIENT)

    def varyings(self):
        return Term("varyings", f"{self.value(4)} + flat_ * gl_FragCoord.zwzw + vec4(number)")

    def header(self):
        lines = ["#version 450", f"layout(push_constant) uniform C {{ vec4 c[{CONSTANTS}]; }};"]
        return lines + [f"layout(binding = {i}) uniform {t.type} {t.name};"
                        for i, t in enumerate(self.textures)]

    @staticmethod
    def declare_varyings(direction):
        varyings = ["{} vec4 smooth_", "noperspective {} vec4 linear_", "{} vec4 sampled",
                    "flat {} vec4 flat_", "flat {} int number"]
        return [f"layout(location = {i}) {text.format(direction)};"
                for i, text in enumerate(varyings)]

    def vertex_shader(self):
        return "\n".join([
            *self.header(), *self.declare_varyings("out"),
            *(f"layout(location = {i}) in vec4 a{i};" for i in range(ATTRIBUTES)),
            "void main() {",
            "   gl_Position = a0;",
            "   smooth_ = a1 + a3 * c[0];",
            "   linear_ = a2.wzyx - a3 * c[1].x;",
            f"   sampled = textureLod({self.vertex_lookup.name}, {self.vertex_coord}, 0.5) - 0.5;",
            "   flat_ = a3;",
            "   number = 3 + gl_VertexIndex;",
            "}\n"])

    def fragment_shader(self):
        discard = ["   if ((int(gl_FragCoord.x) + 2 * int(gl_FragCoord.y)) % 5 == 0) discard;"]
        return "\n".join([
            *self.header(), *self.declare_varyings("in"),
            *(f"layout(location = {i}) out vec4 o{i};" for i in range(OUTPUTS)),
            "void main() {",
            *(f"   o{i} = {term.code};" for i, term in enumerate(self.terms)),
            *discard * self.discards,
            "}\n"])

    def for_vulkan(self):
        floats = [x for vectors in [*self.vertices, self.constants] for v in vectors for x in v]
        return (struct.pack(f"{len(floats)}fI", *floats, len(self.textures)) +
                b"".join(texture.for_vulkan() for texture in self.textures))


KINDS = [Scene.implicit, Scene.explicit, Scene.fine_derivatives, Scene.gather, Scene.bias,
         Scene.with_offset, Scene.derivatives, Scene.shadow, Scene.gradients, Scene.fetch,
         Scene.projected, Scene.cube, Scene.gather_offsets, Scene.queries, Scene.dependent,
         Scene.derivative_of_lookup, Scene.varyings]
