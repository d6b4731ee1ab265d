# SPDX-License-Identifier: MIT

"""Our model of Vulkan's front end, held against RADV's real one. On radv a chain gets the model,
with the device's options, so the two can be stopped at the same pass."""

import re

import harness

HELPERS = """
struct Pair { vec2 a; float b[2]; };
float bias = 0.5;
float pick(Pair pair, int i) { if (i > 1) return pair.a.y; return pair.b[i & 1] + bias; }
"""
SHADERS = {
    "k.comp": """#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0, r32f) uniform image1D image;
""" + HELPERS + """void main() {
   int i = int(gl_GlobalInvocationID.x);
   Pair pair = Pair(imageLoad(image, i).xx, float[](1, i)), copy = pair;
   imageStore(image, i, vec4(pick(copy, i & 3) + subgroupAdd(i)));
}""",
    "k.vert": """#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 unused;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 unwritten;
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; float gl_CullDistance[1]; };
""" + HELPERS + """void main() {
   gl_Position = position;
   gl_ClipDistance[0] = pick(Pair(position.xy, float[](1, 2)), gl_VertexIndex);
   gl_ClipDistance[1] = gl_CullDistance[0] = position.z;
}""",
    "k.frag": """#version 450
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;
""" + HELPERS + """void main() {
   colour = vec4(pick(Pair(place, float[](gl_FragCoord.x, 2)), gl_PrimitiveID));
}""",
}

# The shaders are the same text after each of these.
SAME = ("spirv_to_nir", "nir_lower_variable_initializers", "nir_lower_returns",
        "nir_inline_functions")
# From here on the two clean up in other ways, but have the same inputs, outputs and results.
ALIKE = ("nir_split_per_member_structs", "nir_remove_dead_variables",
         "nir_merge_clip_cull_distance_vars")
# What changes a shader in RADV before it lowers system values, and the model leaves for later. It
# follows the runtime's vk_spirv_to_nir() there.
ONLY_RADV = {"nir_opt_copy_prop_vars", "nir_lower_global_vars_to_local", "nir_lower_vars_to_ssa"}


def subgroup_sizes(text):
    found = dict(re.findall(r"^(\w+)_subgroup_size: (\d+)", text, re.M))
    return tuple(int(found.get(name, 0)) for name in ("api", "min", "max"))


class FrontEnd(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.require_target("radv")
        self.paths = [self.write(name, text) for name, text in SHADERS.items()]

    def both(self, path, *args, chip="navi21"):
        """What `opt` prints for the model, and for the driver."""
        command = ("opt", path, "--target", f"radv:{chip}", *args)
        return [self.nircheck(*command, *chain, status=0).stdout for chain in (["--passes="], [])]

    def test_the_first_steps_leave_the_same_shader(self):
        for path in self.paths:
            # RADV makes the primitive's ID an input first, and the model after inlining.
            for step in SAME[:1] if path.suffix == ".frag" else SAME:
                with self.subTest(f"{path.name} {step}"):
                    ours, theirs = (text[text.index("shader: "):]
                                    for text in self.both(path, "--stop-after", step))
                    self.assertEqual(ours, theirs)

    def test_later_steps_leave_the_same_interface_and_results(self):
        for path in self.paths:
            for step in ALIKE[:2] if path.suffix == ".comp" else ALIKE[path.suffix == ".frag":]:
                with self.subTest(f"{path.name} {step}"):
                    texts = self.both(path, "--stop-after", step)
                    files = [self.write(f"{i}.nir", text) for i, text in enumerate(texts)]
                    self.nircheck("compare", *files, "--checks", "miscompile,memory", status=0)
                    if step == ALIKE[-1]:
                        ours, theirs = (sorted(re.findall(r"^decl_var .*shader_(?:in|out) .*",
                                                          text, re.M)) for text in texts)
                        self.assertTrue(ours)
                        self.assertEqual(ours, theirs)

    def test_the_driver_has_no_early_step_that_the_model_lacks(self):
        lacking = set()
        for path in self.paths:
            ours, theirs = (set(re.findall(r"^\*\*\* (\w+)#", text, re.M)) for text in self.both(
                path, "--print-changed", "--stop-before", "nir_lower_system_values"))
            self.assertIn("nir_inline_functions", theirs)
            lacking |= theirs - ours
        self.assertLessEqual(lacking, ONLY_RADV)

    def test_subgroup_sizes(self):
        """The driver goes on to choose one of the sizes that vk_set_subgroup_size leaves open."""
        # In SPIR-V 1.6 the size may vary, so the API's is 0 until the driver has chosen.
        varying = self.write("varying/k.comp", SHADERS["k.comp"].replace("= 64", "= 8"))
        self.write("varying/corpus.xml", """<corpus version="1">
            <files match="*"><options>--target-env=vulkan1.3</options></files></corpus>""")
        for path, chip, model, driver in (
                (self.paths[0], "vega10", (64, 64, 64), (64, 64, 64)),
                (self.paths[0], "navi21", (64, 32, 64), (64, 64, 64)),
                (self.paths[0], "navi21-wave32", (32, 32, 32), (32, 32, 32)),
                (varying, "navi21", (0, 32, 64), (32, 32, 32))):
            texts = self.both(path, "--stop-before", "nir_lower_system_values", chip=chip)
            self.assertEqual(list(map(subgroup_sizes, texts)), [model, driver], chip)


if __name__ == "__main__":
    harness.main()
