# SPDX-License-Identifier: MIT

"""AMD's lowered forms, without the driver. Each test has a shader before and after a lowering,
which must be equal, and mistakes in the lowered one, which must each be found.
"""

import textwrap

import harness

ADDRESS32_HI = 0xffff8000
TO_ADDRESS = f"""
    %hi = load_const ({ADDRESS32_HI:#x})
    %set = @load_scalar_arg_amd (base=1)
    64 %table = pack_64_2x32_split %set, %hi
    """
OUTPUT = "arg 0 global name=out size=4 type=uint\nbind arg 0 to ssbo slot=0\n"
SET = "amd arg base=1 holds=descriptor_set\n"
ZERO = "%zero = load_const (0)\n"


def commented(key, text):
    lines = (line.strip() for line in text.splitlines())
    return f"# {key}:\n" + "".join(f"#   {line}\n" for line in lines if line) if text else ""


class Dialect(harness.TestCase):
    def compare(self, header, before, after):
        self.write("before.nir", header + textwrap.dedent(before))
        self.write("after.nir", header + textwrap.dedent(after))
        return self.nircheck("compare", "--no-prove", "before.nir", "after.nir")

    def check(self, bindings, before, after, mistakes, launch="", info="", gfx_level=103):
        if self.mesa_version() != harness.PINNED_MESA:
            self.skipTest("AMD's intrinsics have other indices in this Mesa")
        settings = (f"amd setting name=gfx_level value={gfx_level}\n"
                    f"amd setting name=address32_hi value={ADDRESS32_HI}\n")
        header = ("# nircheck shader 1\n" + commented("bindings", f"{bindings}\n{settings}") +
                  commented("launch", launch) + info + ZERO)
        run = self.compare(header, before, after)
        self.assertEqual((run.status, run.stdout[:5]), (0, "EQUAL"), run)
        for right, wrong in mistakes:
            with self.subTest(wrong):
                self.assertIn(right, after)
                run = self.compare(header, before, after.replace(right, wrong, 1))
                self.assertEqual(run.status, 1, run)


class Resources(Dialect):
    BUFFERS = OUTPUT + SET + """
        arg 1 global name=first size=4 type=uint
        arg 2 global name=second size=4 type=uint
        bind arg 1 to descriptor slot=2
        bind arg 2 to descriptor slot=2 offset=1
        """
    LOAD_SECOND = """
        %one = load_const (1)
        32x3 %index = @vulkan_resource_index (%one) (binding=2, desc_type=SSBO)
        32x2 %block = mov %index.xy
        %v = @load_ssbo (%block, %zero)
        @store_ssbo (%v, %zero, %zero)
        """

    def test_a_buffer_in_a_set(self):
        self.check(self.BUFFERS + "amd binding binding=2 offset=32 stride=16 count=2",
                   self.LOAD_SECOND, TO_ADDRESS + """
            32x4 %desc = @load_global_amd (%table, %zero) (base=48, access=smem-amd, align_mul=16)
            %v = @load_ssbo (%desc, %zero)
            @store_ssbo (%v, %zero, %zero)
            """,
                   [("base=48", "base=32"), ("base=48", "base=64"), ("mul=16", "mul=32"),
                    (f"{ADDRESS32_HI:#x}", "0x1")])

    def test_a_dynamic_buffer(self):
        self.check(self.BUFFERS + """
            amd arg base=2 holds=dynamic_descriptors
            amd binding binding=2 dynamic=1 stride=16 count=2
            """, self.LOAD_SECOND, TO_ADDRESS.replace("base=1", "base=2") + """
            32x4 %desc = @load_global_amd (%table, %zero) (base=16)
            %v = @load_ssbo (%desc, %zero)
            @store_ssbo (%v, %zero, %zero)
            """, [("base=2", "base=1")])

    def test_push_constants(self):
        self.check(OUTPUT + """
            arg 1 value name=push size=16 type=uint4
            bind arg 1 to input
            amd arg base=1 holds=push_constants
            amd arg base=2 holds=inline_push_constant index=1
            amd arg base=3 holds=inline_push_constant index=2
            """, """
            %a = @load_push_constant (%zero) (base=4, range=4)
            %b = @load_push_constant (%zero) (base=12, range=4)
            32x2 %v = vec2 %a, %b
            @store_ssbo (%v, %zero, %zero)
            """, TO_ADDRESS + """
            %a = @load_scalar_arg_amd (base=2)
            %b = @load_global_amd (%table, %zero) (base=12)
            32x2 %v = vec2 %a, %b
            @store_ssbo (%v, %zero, %zero)
            """, [("(base=2)", "(base=3)"), ("base=12", "base=8")])

    def test_the_size_in_an_images_descriptor(self):
        """The view starts at level 1."""
        for gfx_level, shift in (90, 16), (103, 16), (120, 15):
            self.check(OUTPUT + SET + """
                arg 1 image name=picture type=int dim=2d format=R SIGNED_INT32
                bind arg 1 to texture slot=0
                bind arg 1 to descriptor slot=0
                amd binding stride=32 count=1
                """, """
                32x2 %size = (int32)txs %zero (lod), 2D
                32x1 %levels = (int32)query_levels 2D
                32x2 %v = vec2 %size.y, %levels
                @store_ssbo (%v, %zero, %zero)
                """, TO_ADDRESS + f"""
                32x8 %desc = @load_global_amd (%table, %zero)
                32x2 %shifts = load_const (14, {shift})
                32x2 %widths = load_const (14, 4)
                32x2 %ones = load_const (1, 0)
                32x2 %fields = ubfe %desc.cd, %shifts, %widths
                32x2 %whole = iadd %fields, %ones
                32x2 %v = ushr %whole, %ones
                @store_ssbo (%v, %zero, %zero)
                """, [(f"(14, {shift})", f"(13, {shift})"), (f"(14, {shift})", "(14, 17)")], """
                grid dimensions=1 global=1 1 1
                input 0 size=8
                input 1 size=128 image=6 4 1 format=R SIGNED_INT32 levels=3
                """, gfx_level=gfx_level)


class Invocations(Dialect):
    INFO = "shader: MESA_SHADER_COMPUTE\nworkgroup_size: 80, 1, 1\n"
    STORE = """
            %id = @load_local_invocation_index
            %four = load_const (4)
            %at = imul %id, %four
            @store_ssbo (%v, %zero, %at)
            """

    def check_lanes(self, wave_size, before, after, mistakes):
        self.check(OUTPUT + f"""
            arg 1 constant name=table size=4 type=uint
            bind arg 1 to ubo slot=0
            amd setting name=wave_size value={wave_size}
            amd arg base=4 holds=tg_size
            """, before + self.STORE, after + self.STORE, mistakes, """
            grid dimensions=1 global=80 1 1
            input 0 size=320
            input 1 size=256
            """, self.INFO + "shared_size: 4\n")

    def test_the_index_from_the_wave_and_the_lane(self):
        for size in 32, 64:
            self.check_lanes(size, """
            %v = @load_local_invocation_index""", f"""
            %info = @load_scalar_arg_amd (base=4)
            %shift = load_const (20)
            %size = load_const ({size})
            %wave = ushr %info, %shift
            %first = imul %wave, %size
            {size} %all = load_const (-1)
            %v = @mbcnt_amd (%all, %first)""",
                             [("(20)", "(21)"), (f"({size})", f"({96 - size})")])

    def test_moves_between_lanes(self):
        start = """
            %lane = @load_subgroup_invocation
            %three = load_const (3)
            """
        swapped = start + "%v = @shuffle_xor (%lane, %three)"
        self.check_lanes(64, swapped, start + "%v = @quad_swizzle_amd (%lane) (swizzle_mask=27)",
                         [("=27", "=30")])
        self.check_lanes(32, swapped, start + """%low = load_const (0x45670123)
            %high = load_const (0xcdef89ab)
            %v = @lane_permute_16_amd (%lane, %low, %high)""", [("%low, %high", "%high, %low")])
        self.check_lanes(64, start + """%fifteen = load_const (15)
            %place = iand %lane, %fifteen
            1 %inside = uge %place, %three
            %other = isub %lane, %three
            %v = bcsel %inside, %other, %zero""",
                         start + "%v = @dpp16_shift_amd (%lane) (base=-3)", [("=-3", "=3")])

    def test_a_scalar_load_has_one_address(self):
        loads = """
            %lane = @load_subgroup_invocation
            %size = load_const (4)
            %own = imul %lane, %size
            %first = @read_first_invocation (%own)
            %a = @load_ubo (%zero, %first) (range=256, FIRST)
            %b = @load_ubo (%zero, %own) (range=256, SECOND)
            %v = iadd %a, %b"""
        self.check_lanes(32, loads.replace("FIRST", "access=none").replace("SECOND", "access=none"),
                         loads.replace("FIRST", "access=smem-amd").replace("SECOND", "access=none"),
                         [("access=none", "access=smem-amd")])

    def test_append(self):
        barrier = ("@barrier (execution_scope=WORKGROUP, memory_scope=WORKGROUP, "
                   "mem_semantics=ACQ|REL, mem_modes=shared)")
        shader = f"""
            %one = load_const (1)
            @store_shared (%zero, %zero)
            {barrier}
            %old = ATOMIC
            {barrier}
            %v = @load_shared (%zero)"""
        atomic = "@shared_atomic (%zero, %one) (atomic_op=iadd)"
        self.check_lanes(32, shader.replace("ATOMIC", atomic),
                         shader.replace("ATOMIC", "@shared_append_amd"), [("append", "consume")])


def store(value, slot):
    return f"@store_output ({value}, %zero) (src_type=float32, io location={slot})\n"


class Graphics(Dialect):
    VERTEX = "shader: MESA_SHADER_VERTEX\n"
    ATTRIBUTE = "arg 0 stage_input size=16 type=float\nbind arg 0 to attribute slot=15\n"
    LOAD = "32x4 %v = @load_input (%zero) (dest_type=float32, io location=VERT_ATTRIB_GENERIC0)\n"

    def test_vertex_fetch(self):
        self.check(self.ATTRIBUTE + """
            amd arg base=1 holds=vertex_buffers
            amd arg base=2 holds=base_vertex
            amd arg base=3 holds=vertex_id
            amd attribute slot=15 buffer=1 offset=8 stride=24 channels=4 channel_size=4
            """, self.LOAD + store("%v", "VARYING_SLOT_POS"), TO_ADDRESS + """
            32x4 %desc = @load_global_amd (%table, %zero) (base=16)
            %first = @load_scalar_arg_amd (base=2)
            %id = @load_vector_arg_amd (base=3)
            %index = iadd %first, %id
            32x4 %v = @load_buffer_amd (%desc, %zero, %zero, %index) (base=8)
            """ + store("%v", "VARYING_SLOT_POS"),
                   [("base=16", "base=0"), ("base=8", "base=12"), ("%first, %id", "%zero, %id")],
                   info=self.VERTEX)

    def test_position_and_parameter_exports(self):
        start = self.LOAD + "32x4 %w = fneg %v\n"
        self.check(self.ATTRIBUTE + """
            amd io space=export offset=192 slot=0 count=4 float=1
            amd io space=export offset=512 slot=35 count=4 float=1
            """, start + store("%v", "VARYING_SLOT_POS") + store("%w", "VARYING_SLOT_VAR3"),
                   start + """
            @export_amd (%v) (target=12, enabled_channels=15)
            @export_amd (%w) (target=32, enabled_channels=15)
            """,
                   [("target=32", "target=33"),
                    ("=12, enabled_channels=15", "=12, enabled_channels=7")],
                   info=self.VERTEX)

    def test_outputs_in_lds(self):
        self.check(self.ATTRIBUTE + """
            amd setting name=lds_size value=65536
            amd io space=lds offset=16 stride=20 slot=32 count=4 float=1
            """, self.LOAD + store("%v", "VARYING_SLOT_VAR0"), self.LOAD + """
            %id = @load_local_invocation_index
            %stride = load_const (20)
            %at = imul %id, %stride
            @store_shared (%v, %at) (base=16)
            """, [("(20)", "(16)"), ("base=16", "base=20")], info=self.VERTEX)

    def test_inputs_in_the_offchip_ring(self):
        self.check("""
            arg 0 stage_input size=16 type=float
            bind arg 0 to varying slot=32
            amd io space=offchip_ring offset=512 stride=16 slot=32 count=4 float=1
            """, """
            %two = load_const (2)
            32x4 %v = @load_per_vertex_input (%two, %zero) (dest_type=float32, \
io location=VARYING_SLOT_VAR0)
            """ + store("%v", "VARYING_SLOT_POS"), """
            32x4 %ring = @load_ring_tess_offchip_amd
            32x4 %v = @load_buffer_amd (%ring, %zero, %zero, %zero) (base=544)
            """ + store("%v", "VARYING_SLOT_POS"), [("544", "528")],
                   info="shader: MESA_SHADER_TESS_EVAL\n")

    def test_interpolation_and_colour_export(self):
        load = ("32x4 %v = @load_interpolated_input (%at, %zero) "
                "(dest_type=float32, io location=VARYING_SLOT_VAR0)\n")
        self.check("""
            arg 0 stage_input size=16 type=float
            bind arg 0 to varying slot=32
            amd arg base=1 holds=persp
            amd arg base=2 holds=linear
            amd io space=export slot=6 count=4 float=1
            """, "32x2 %at = @load_barycentric_pixel (interp_mode=INTERP_MODE_SMOOTH)\n" + load +
                   store("%v", "FRAG_RESULT_DATA2"),
                   "32x2 %at = @load_vector_arg_amd (base=1)\n" + load +
                   "@export_amd (%v) (target=0, enabled_channels=15)\n",
                   [("base=1", "base=2"), ("target=0", "target=2")],
                   info="shader: MESA_SHADER_FRAGMENT\n")


if __name__ == "__main__":
    harness.main()
