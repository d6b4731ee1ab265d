# SPDX-License-Identifier: MIT

"""The texture model, on invented inputs: each operand counts, and right rewritings agree.

tests/lavapipe/ holds its values against a real driver's.
"""

import harness

TEXTURES = ["2d", "2d", "cube array", "2d array", "3d", "ms", "rect", "buffer"]

# Lanes have coordinates that lie close together, as those of a quad do.
TEMPLATE = """# nircheck shader 1
# bindings:
#   map address_bits=64 subgroup_size=4
#   arg 0 global name=output
#   arg 1 constant name=input type=float
#   arg 2 sampler name=first
#   arg 3 sampler name=second
#   bind arg 0 to ssbo slot=0
#   bind arg 1 to ubo slot=0
#   bind arg 2 to sampler slot=0
#   bind arg 3 to sampler slot=1
""" + "".join(f"#   arg {4 + i} image name=t{i} type=float dim={dim}\n"
              f"#   bind arg {4 + i} to texture slot={i}\n" for i, dim in enumerate(TEXTURES)) + """
workgroup_size: 4, 1, 1
derivative_group: LINEAR
%zero = load_const (0)
%one = load_const (1)
%two = load_const (2)
%five = load_const (5)
%unit = load_const (1.0)
%small = load_const (0.03125)
%lane = @load_local_invocation_index
%at = ishl %lane, %five
%odd = iand %lane, %one
32x4 %base = @load_ubo (%zero, %zero) (align_mul=16, range=-1)
32x4 %own = @load_ubo (%zero, %at) (align_mul=16, range=-1)
32x4 %p4 = ffma %own, %small.xxxx, %base
32x3 %p3 = mov %p4.xyz
32x2 %p = mov %p4.xy
32x2 %q = mov %p4.zw
32x2 %further = fadd %p, %unit.xx
32x2 %doubled = fadd %p, %p
32x3 %longer = fadd %p3, %p3
32x3 %layer_up = vec3 %p3.x, %p3.y, %longer.z
32x4 %cube_up = vec4 %p4.x, %p4.y, %p4.z, %further.x
32x3 %dx3 = fmul %own.xyz, %small.xxx
32x3 %dy3 = fmul %own.wzy, %small.xxx
32x2 %dx = mov %dx3.xy
32x2 %dy = mov %dy3.xy
%x = mov %own.x
%y = mov %own.y
32x2 %ij = vec2 %lane, %five
32x2 %ji = vec2 %five, %lane
32x2 %right = load_const (1, 0)
32x2 %down = load_const (0, 1)
{}
"""


def lookup(text, components=4):
    return f"32x{components} %r = (float32){text}"


# Each has a lookup with a gap, and two things for the gap that must give different results.
MISTAKES = {
    "texture": ("txl %p (coord), %x (lod), 2D (texture_index={})", 0, 1),
    "sampler": ("txl %p (coord), %x (lod), 2D (sampler_index={})", 0, 1),
    "unbound sampler": ("txl %p (coord), %x (lod), 2D (sampler_index={})", 0, 2),
    "divergent texture": ("txl %p (coord), %x (lod), {} (texture_offset), 2D (texture_non_uniform)",
                          "%odd", "%zero"),
    "coordinate": ("txl {} (coord), %x (lod), 2D", "%p", "%q"),
    "coordinate by a whole period": ("txl {} (coord), %x (lod), 2D", "%p", "%further"),
    "level": ("txl %p (coord), {} (lod), 2D", "%x", "%y"),
    "implicit level": ("{}, 2D", "tex %p (coord)", "txl %p (coord), %zero (lod)"),
    "bias": ("txb %p (coord), {} (bias), 2D", "%x", "%y"),
    "min_lod": ("txd %p (coord), %dx (ddx), %dy (ddy), {} (min_lod), 2D", "%base_level", "%x"),
    "gradient": ("txd %p (coord), %dx (ddx), {} (ddy), 2D", "%dy", "%dx"),
    "large gradient": ("txd %q (coord), {0} (ddx), {0} (ddy), 2D", "%further", "%doubled"),
    "projector": ("tex %p (coord), {} (projector), 2D", "%x", "%y"),
    "offset": ("txl %p (coord), %x (lod), {} (offset), 2D", "%right", "%down"),
    "comparator": ("txl %p (coord), %x (lod), {} (comparator), 2D (is_shadow)", "%x", "%y"),
    "gathered component": ("tg4 %p (coord), 2D (component={})", 1, 2),
    "one of four offsets": ("tg4 %p (coord), 2D (tg4_offsets={{1, 1, 2, 0, 0, {}, 4, 5}})", 2, 3),
    "layer": ("txl {} (coord), %x (lod), 2D (is_array, texture_index=3)", "%p3", "%layer_up"),
    "slice": ("txl {} (coord), %x (lod), 3D (texture_index=4)", "%p3", "%layer_up"),
    "cube of an array": ("txl {} (coord), %x (lod), Cube (is_array, texture_index=2)",
                         "%p4", "%cube_up"),
    "gradient of a cube": (
        "txd %p4 (coord), %dx3 (ddx), {} (ddy), Cube (is_array, texture_index=2)",
        "%dy3", "%dx3"),
    "fetched texel": ("txf {} (coord), %one (lod), 2D", "%ij", "%ji"),
    "fetched level": ("txf %ij (coord), {} (lod), 2D", "%one", "%two"),
    "sample": ("txf_ms %ij (coord), {} (ms_index), 2D-MSAA (texture_index=5)", "%one", "%two"),
    "rectangle taken for normalised": ("tex %p (coord), {} (texture_index=6)", "Rect", "2D"),
    "texel of a buffer": ("txf {} (coord), Buf (texture_index=7)", "%lane", "%odd"),
}

RESIDENCY = """
32x5 %texel = (float32)tg4 {} (coord), 2D (is_sparse)
%code = mov %texel.e
1 %resident = @is_sparse_texels_resident (%code)
%r = b2i32 %resident
"""

REWRITINGS = {
    "a projector as a division": (
        lookup("tex %p (coord), %x (projector), 2D"),
        "%inverse = frcp %x\n32x2 %d = fmul %p, %inverse.xx\n" + lookup("tex %d (coord), 2D")),
    "a bias as an explicit level": (
        lookup("txb %p (coord), %x (bias), 2D"),
        "32x2 %lods = (float32)lod %p (coord), 2D\n%sum = fadd %lods.y, %x\n" +
        lookup("txl %p (coord), %sum (lod), 2D")),
    "a longer direction": (
        lookup("txl %p4 (coord), %x (lod), Cube (is_array, texture_index=2)"),
        "32x4 %d = vec4 %longer.x, %longer.y, %longer.z, %p4.w\n" +
        lookup("txl %d (coord), %x (lod), Cube (is_array, texture_index=2)")),
    "a rectangle as a normalised texture": (
        lookup("tex %p (coord), Rect (texture_index=6)"),
        "32x2 %size = (int32)txs %zero (lod), 2D (texture_index=6)\n32x2 %f = i2f32 %size\n"
        "32x2 %d = fdiv %p, %f\n" + lookup("tex %d (coord), 2D (texture_index=6)")),
    "an index as an offset": (
        lookup("tex %p (coord), 2D (texture_index=1, sampler_index=1)"),
        lookup("tex %p (coord), %one (texture_offset), %one (sampler_offset), 2D")),
}


class Model(harness.TestCase):
    def compare(self, source, target, status):
        for name, code in (("source.nir", source), ("target.nir", target)):
            store = "" if "@store" in code else "\n@store_ssbo (%r, %zero, %at)"
            self.write(name, TEMPLATE.format(code + store))
        return self.nircheck("compare", "source.nir", "target.nir", status=status)

    def test_each_operand_counts(self):
        for name, (text, right, wrong) in MISTAKES.items():
            with self.subTest(name):
                level = "%base_level = load_const (4.5)\n"
                run = self.compare(level + lookup(text.format(right)),
                                   level + lookup(text.format(wrong)), status=1)
                self.assertIn("FAIL", run.stdout)

    def test_residency_differs_from_place_to_place(self):
        self.compare(RESIDENCY.format("%p"), RESIDENCY.format("%q"), status=1)

    def test_right_rewritings_agree(self):
        for name, (source, target) in REWRITINGS.items():
            with self.subTest(name):
                self.compare(source, target, status=0)

    def test_an_undefined_lookup_may_become_anything(self):
        rest = "\n32x2 %r = vec2 %t.x, %one"
        for text in ["txl %x (coord), %x (lod), 1D (texture_index=4)",
                     "txl %none (coord), %x (lod), Cube (is_array, texture_index=2)"]:
            with self.subTest(text):
                source = f"32x4 %none = load_const (0, 0, 0, 0)\n32x4 %t = (float32){text}{rest}"
                self.compare(source, "32x2 %r = vec2 %five, %one", status=0)

    def test_a_lookup_needs_its_whole_quad(self):
        tex = lookup("tex %p (coord), 2D")
        branch = "1 %c = ieq %odd, %zero\nif %c {{\n{}\n@store_ssbo (%r, %zero, %at)\n}}"
        rest = "\n%end = load_const (16)\n%next = iadd %at, %end\n@store_ssbo (%one, %zero, %next)"
        outside, inside = tex + "\n" + branch.format("") + rest, branch.format(tex) + rest
        self.compare(outside, inside, status=1)
        self.compare(inside, outside, status=0)


class Lowering(harness.TestCase):
    def test_what_nir_lower_tex_makes_of_a_fragment_shader_agrees(self):
        passes = ("nir_lower_vars_to_ssa,nir_opt_copy_prop,nir_opt_cse,"
                  "nir_lower_tex(txd=false,optimize_txd),"
                  "nir_lower_tex(shadow,gathers,zero_width,one_d,amd)")
        run = self.nircheck("run", harness.DATA / "textures" / "lookups.frag", "--passes", passes,
                            *self.older_bugs(), status=0)
        self.assertIn("compared (100.0%)", run.stdout)


if __name__ == "__main__":
    harness.main()
