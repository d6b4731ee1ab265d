# SPDX-License-Identifier: MIT

"""Fossilize archives as inputs. Those of the class Radv need that target."""

import functools
import random
import struct

import fossilize as foz
import harness

COMBINED, UNIFORM, STORAGE, DYNAMIC_STORAGE, INLINE_BLOCK = 1, 6, 7, 9, 1000138000
MUTABLE = 1000351000
RGBA8, RGBA32F = 37, 109
SOURCES = {
    "comp": """
        layout(local_size_x = 4) in;
        layout(constant_id = 3) const uint factor = 1;
        layout(binding = 1) buffer Data { uint data[]; };
        layout(binding = 2) uniform Term { uint term; };
        void main() { uint i = gl_GlobalInvocationID.x; data[i] = data[i] * factor ^ term; }
        """,
    "vert": """
        layout(location = 0) in vec4 position;
        layout(location = 1) in vec4 tint;
        layout(location = 0) out vec4 colour;
        void main() { gl_Position = position; colour = tint; }""",
    "frag": """
        layout(location = 0) in vec4 colour;
        layout(binding = 0) uniform sampler2D picture;
        layout(location = 0) out vec4 result;
        void main() { result = colour * texture(picture, colour.xy); }""",
}
QUICK = "--checks", "invalid-ir", "--passes", "nir_opt_dce"
LAYOUT = foz.layout(1, foz.binding(1, STORAGE), foz.binding(2, UNIFORM))
FACTOR = 0x12345
VERTEX_INPUT = {
    "bindings": [{"binding": 0, "stride": 20, "inputRate": 0}],
    "attributes": [{"location": 0, "binding": 0, "offset": 0, "format": RGBA32F},
                   {"location": 1, "binding": 0, "offset": 16, "format": RGBA8}]}


@functools.cache
def code(kind):
    return foz.compile_glsl(kind, SOURCES[kind])


def kernel(number, **storage):
    """A module, and a pipeline of it whose hash is 0x100 more."""
    return (foz.module(number, code("comp"), **storage) +
            foz.compute(0x100 + number, 1, foz.stage("comp", number, {3: FACTOR})))


def drawing(**binding):
    return (foz.module(2, code("vert")) + foz.module(3, code("frag")) +
            foz.layout(4, foz.binding(0, COMBINED, **binding)) +
            foz.entry("renderPasses", 5, {
                "attachments": [{"format": RGBA8, "samples": 1}],
                "subpasses": [{"colorAttachments": [{"attachment": 0, "layout": 2}]}]}))


def graphics(number, *stages, **more):
    value = {"flags": 0, "layout": foz.name(4), "renderPass": foz.name(5), "subpass": 0}
    return foz.entry("graphicsPipelines", number,
                     value | ({"stages": list(stages)} if stages else {}) | more)


def libraries():
    """Three libraries, and pipeline 9, which links them."""
    link = [{"sType": 1000290000, "libraries": [foz.name(n) for n in (6, 7, 8)]}]
    return (graphics(6, flags=0x800, vertexInputState=VERTEX_INPUT) +
            graphics(7, foz.stage("vert", 2), flags=0x800) +
            graphics(8, foz.stage("frag", 3), flags=0x800) +
            graphics(9, renderPass=foz.name(0), pNext=link))


class Archives(harness.TestCase):
    target = "generic"

    def run_archive(self, contents, *args, status):
        self.write("a.foz", contents)
        return self.nircheck("run", "-j", 1, "--target", self.target, *self.older_bugs(), *args,
                             "a.foz", status=status)

    def statuses(self, run):
        return {name.split("a.foz")[1].lstrip("/0"): status
                for name, status in run.statuses.items()}

    def lowered(self, number):
        return self.nircheck("opt", "--target", self.target, f"a.foz/{foz.name(number)}",
                             status=0).stdout


class Reading(Archives):
    def test_a_case_for_each_pipeline_and_each_other_module(self):
        run = self.run_archive(foz.archive(
            LAYOUT, kernel(0x10), foz.module(0x11, code("comp")), drawing(),
            graphics(6, foz.stage("frag", 3), foz.stage("vert", 2)),
            foz.raw_entry(8, 1, b"{}"), foz.raw_entry(99, 1, b"new")), status=0)
        self.assertEqual(self.statuses(run),
                         {"110/main": "Pass", "11/main": "Pass", "6/pipeline": "Pass"})

    def test_each_way_to_store_a_module_gives_the_same(self):
        self.write("a.foz", foz.archive(LAYOUT, kernel(1), kernel(2, as_text=True),
                                        kernel(3, deflate=False), kernel(4, checksum=False)))
        shaders = {self.lowered(0x100 + number) for number in (1, 2, 3, 4)}
        self.assertEqual(len(shaders), 1)
        self.assertIn(f"{FACTOR:x}", shaders.pop())

    def test_spec_wins_over_the_recorded_constant(self):
        self.write("a.foz", foz.archive(LAYOUT, kernel(1)))
        run = self.nircheck("opt", "--spec", "3=0x777", f"a.foz/{foz.name(0x101)}", status=0)
        self.assertIn("(0x777)", run.stdout)

    def test_spec_reaches_the_stages_of_a_pipeline(self):
        source = """
            layout(constant_id = 5) const int level = 1;
            layout(location = 0) out int result;
            void main() { result = level; }"""
        self.write("a.foz", foz.archive(
            drawing(), foz.module(9, foz.compile_glsl("frag", source)),
            graphics(6, foz.stage("vert", 2), foz.stage("frag", 9, {5: FACTOR}))))
        self.assertIn(f"{FACTOR:x}", self.lowered(6))
        run = self.nircheck("opt", "--spec", "5=0x777", f"a.foz/{foz.name(6)}", status=0)
        self.assertIn("(0x777)", run.stdout)

    def test_opt_does_not_write_over_the_archive(self):
        contents = foz.archive(LAYOUT, kernel(1))
        path = self.write("a.foz", contents)
        self.nircheck("opt", path, "-o", path, status=2)
        self.assertEqual(path.read_bytes(), contents)

    def test_libraries_are_merged(self):
        run = self.run_archive(foz.archive(drawing(), libraries()), *QUICK, status=0)
        self.assertEqual(self.statuses(run),
                         {"7/main": "Pass", "8/main": "Pass", "9/pipeline": "Pass"})

    def test_filter_and_a_name_without_the_ending(self):
        self.write("in/cache", foz.archive(LAYOUT, kernel(1), kernel(2)))
        self.write("in/empty.foz", foz.archive())
        run = self.nircheck("run", *QUICK, "--filter", "0102", "in", status=0)
        self.assertEqual(list(run.cases), [f"generic/cache/{foz.name(0x102)}/main"])

    def test_a_finding_reduces_and_replays(self):
        self.write("a.foz", foz.archive(LAYOUT, kernel(1)))
        passes = "--passes", "nir_lower_vars_to_ssa,exec_wrong_integer"
        run = self.nircheck("run", *passes, "--reduce", "a.foz", program=harness.faulty(), status=1)
        reproducer, = run.output.glob("findings/*/repro.nir")
        self.nircheck("replay", reproducer, program=harness.faulty(), status=1)


class Damage(Archives):
    def setUp(self):
        super().setUp()
        self.before, self.middle, self.after = LAYOUT + kernel(1), kernel(2), kernel(3)

    def check(self, middle, cause, lost=True):
        """Only the second kernel is lost."""
        run = self.run_archive(foz.archive(self.before, middle, self.after), *QUICK, status=2)
        statuses = self.statuses(run)
        self.assertEqual((statuses["101/main"], statuses["103/main"]), ("Pass", "Pass"), run)
        self.assertEqual("102/main" not in statuses, lost, run)
        self.assertRegex(" ".join(run.text.split()), rf"a\.foz\S*: .*{cause}")

    def patched(self, offset, data):
        return self.middle[:offset] + data + self.middle[offset + len(data):]

    def test_cut_off(self):
        for size, cause in (20, "cut off in the header"), (100, "cut off in shader module 0+2"):
            run = self.run_archive(foz.archive(self.before, self.middle[:size]), *QUICK, status=2)
            self.assertEqual(sorted(run.statuses.values()), ["BadInput", "Pass"])
            self.assertRegex(run.text, rf"a\.foz: the archive is {cause}")

    def test_checksum(self):
        self.check(self.patched(100, b"????"), "its checksum is wrong")

    def test_a_wrong_size_costs_no_later_entry(self):
        self.check(self.patched(40, struct.pack("<I", 0x7fffffff)), "runs past the end")
        size, = struct.unpack_from("<I", self.middle, 40)
        self.check(self.patched(40, struct.pack("<I", size + 99)), "its checksum is wrong")

    def test_header(self):
        self.check(self.patched(20, b"??"), "no entry starts there")

    def test_bytes_between_entries(self):
        self.check(bytes(200000) + self.middle, "no entry starts there", lost=False)

    def test_payloads(self):
        pipeline = foz.compute(0x102, 1, foz.stage("comp", 2))
        words = {"codeSize": 1 << 40, "varintOffset": 0, "varintSize": 1}
        for module, cause in [
            (foz.raw_entry(4, 2, b"{"), "not valid JSON"),
            (foz.raw_entry(4, 2, b'{"version": 7}'), "of version 7"),
            (foz.raw_entry(4, 2, b'{"version": 6}'), "does not describe it"),
            (foz.raw_entry(4, 2, bytes(100), size=10), "does not have the size"),
            (foz.raw_entry(4, 2, b"{}", size=0xffffffff), "larger than the limit of 64 MiB"),
            (foz.entry("shaderModules", 2, words, b"\1"), "does not have its stated size"),
            (foz.module(2, code("comp")[:-8]), ""),
            (foz.module(2, code("vert")), "has no entry point 'main' for its stage"),
            (b"", "shader module 0+2 is not in the archive"),
        ]:
            with self.subTest(cause):
                self.check(module + pipeline, cause)

    def test_a_library_of_itself(self):
        link = [{"sType": 1000290000, "libraries": [foz.name(9)]}]
        self.check(graphics(9, pNext=link), "is one of its own")

    def test_no_archive(self):
        for contents, cause in [(b"", "too short"), (bytes(99), "not a Fossilize archive"),
                                (foz.MAGIC[:-1] + b"\7", "of version 7"),
                                (foz.MAGIC, "has no pipeline and no shader module")]:
            self.assertRegex(self.run_archive(contents, status=2).text, rf"a\.foz: .*{cause}")

    def test_no_such_entry(self):
        self.write("a.foz", foz.archive(self.before))
        self.assertIn("has no pipeline or shader module '12'",
                      self.nircheck("run", "a.foz/12", status=2).text)

    def test_random_damage_is_only_bad_input(self):
        whole = foz.archive(LAYOUT, *(kernel(n, deflate=False, checksum=False) for n in (1, 2)))
        chance = random.Random(1)
        for i in range(40):
            damaged = bytearray(whole)
            for _ in range(3):
                damaged[chance.randrange(len(foz.MAGIC), len(whole))] = chance.randrange(256)
            self.write(f"in/{i}.foz", bytes(damaged))
        run = self.nircheck("run", "-j", 1, *QUICK, "in", status=2)
        self.assertLessEqual(set(run.statuses.values()), {"Pass", "BadInput", "Skip"})
        self.assertNotIn("reading it ends in", run.text)


class Radv(Archives):
    target = "radv"

    def setUp(self):
        super().setUp()
        self.require_target("radv")

    def assert_compared(self, run, share):
        changed, compared = (sum(case[key] for case in run.cases.values())
                             for key in ("changed", "compared"))
        self.assertGreater(compared, share * changed, run)

    def test_the_recorded_layout_is_used(self):
        layout = foz.layout(1, foz.binding(0, STORAGE, 0x77), foz.binding(1, DYNAMIC_STORAGE),
                            foz.binding(2, INLINE_BLOCK, 16))
        self.assert_compared(self.run_archive(foz.archive(layout, kernel(1)), status=0), 0.8)
        self.assertIn("0x770", self.lowered(0x101))

    def test_a_required_subgroup_size(self):
        for size in 32, 64:
            required = {"sType": 1000225001, "requiredSubgroupSize": size}
            stage = foz.stage("comp", 1, pNext=[required])
            self.write("a.foz", foz.archive(LAYOUT, foz.module(1, code("comp")),
                                            foz.compute(2, 1, stage)))
            self.assertIn(f"max_subgroup_size: {size}", self.lowered(2))

    def test_the_recorded_state_is_used(self):
        sampler = foz.entry("samplers", 1, {"magFilter": 1, "maxLod": 4.0})
        whole = graphics(0x10, foz.stage("vert", 2), foz.stage("frag", 3),
                         vertexInputState=VERTEX_INPUT)
        run = self.run_archive(foz.archive(sampler, drawing(immutableSamplers=[foz.name(1)]),
                                           libraries(), whole), status=0)
        self.assert_compared(run, 0.8)
        for number in 9, 0x10:
            self.assertRegex(self.lowered(number), "(?s)r8g8b8a8_unorm.*pack_half_2x16_rtz")

    def test_an_attribute_with_a_divisor_of_zero_is_uniform(self):
        divisors = {"sType": 1000190001, "vertexBindingDivisors": [{"binding": 1, "divisor": 0}]}
        position, tint = VERTEX_INPUT["attributes"]
        state = {"bindings": VERTEX_INPUT["bindings"] + [{"binding": 1, "inputRate": 1}],
                 "attributes": [position, tint | {"binding": 1, "format": RGBA32F}],
                 "pNext": [divisors]}
        whole = graphics(6, foz.stage("vert", 2), foz.stage("frag", 3), vertexInputState=state)
        self.assert_compared(self.run_archive(foz.archive(drawing(), whole), status=0), 0.8)

    def test_a_mutable_binding(self):
        lists = {"sType": 1000351002, "mutableDescriptorTypeLists": [[STORAGE, UNIFORM], []]}
        layout = foz.layout(1, foz.binding(1, MUTABLE), foz.binding(2, UNIFORM), pNext=[lists])
        self.assert_compared(self.run_archive(foz.archive(layout, kernel(1)), status=0), 0.8)

    def test_state_that_vulkan_forbids_is_bad_input(self):
        stages = foz.stage("vert", 2), foz.stage("frag", 3)
        for entries, cause in [
            (kernel(1), "pipeline layout 0+1 is not in the archive"),
            (foz.layout(1, foz.binding(1, STORAGE)) + kernel(1), "lacks binding 2 of set 0"),
            (foz.layout(1, foz.binding(1, 77)) + kernel(1), "of the unknown type 77"),
            (foz.layout(1, foz.binding(1, COMBINED), foz.binding(2, UNIFORM)) + kernel(1),
             "is of another type"),
            (drawing() + graphics(6, *stages, subpass=1), "has no subpass 1"),
            (drawing() + graphics(6, *stages, inputAssemblyState={"topology": 99}),
             "topology is not a number from 0 to 10"),
        ]:
            with self.subTest(cause):
                self.assertRegex(self.run_archive(foz.archive(entries), status=2).text, cause)

    def test_state_that_the_driver_lacks_is_skipped(self):
        stages = foz.stage("vert", 2), foz.stage("frag", 3)
        multiply = {"attachments": [{"colorBlendOp": 1000148012}]}
        run = self.run_archive(foz.archive(
            drawing(), graphics(6, *stages, multisampleState={"rasterizationSamples": 16}),
            graphics(7, *stages, colorBlendState=multiply), LAYOUT, kernel(1)), status=0)
        self.assertEqual(self.statuses(run),
                         {"6/pipeline": "Skip", "7/pipeline": "Skip", "101/main": "Pass"})

    def test_a_finding_keeps_the_state_without_the_archive(self):
        """tests/faults/drivers.c harms an XOR with this constant, from GFX11 on."""
        source = """
            layout(local_size_x = 4) in;
            layout(constant_id = 3) const uint mark = 1;
            layout(binding = 1) buffer Data { uint data[]; };
            void main() { data[gl_GlobalInvocationID.x] ^= mark; }"""
        archive = self.write("a.foz", foz.archive(
            foz.layout(1, foz.binding(0, STORAGE, 0x77), foz.binding(1, STORAGE)),
            foz.module(1, foz.compile_glsl("comp", source)),
            foz.compute(2, 1, foz.stage("comp", 1, {3: 0x5eed0001}))))
        target = "--target", "radv:gfx1201"
        run = self.nircheck("run", *target, "--checks", "miscompile", "--reduce", "-j", 1, archive,
                            program=harness.faulty(), status=1)
        archive.unlink()
        reproducer = run.output / run.findings[0]["reproducer"]
        self.nircheck("replay", reproducer, program=harness.faulty(), status=1)
        self.nircheck("replay", reproducer, status=0)
        self.assertIn('"descriptorCount":119', reproducer.read_text())
        module = reproducer.with_name("repro.spvasm")
        self.assertIn(f"base={0x77 * 16},", self.nircheck("opt", *target, module, status=0).stdout)


if __name__ == "__main__":
    harness.main()
