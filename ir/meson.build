nircheck_sources += files(
  'failure_log.c',
  'hash.c',
  'interface/descriptors.c',
  'interface/infer.c',
  'interface/interface.c',
  'interface/interface_text.c',
  'interface/launch.c',
  'interface/launch_text.c',
  'interface/values.c',
  'opcodes.c',
  'shader.c',
  'text/align_lines.c',
  'text/builtin_types.c',
  'text/defaults.c',
  'text/diff.c',
  'text/enum_table.c',
  'text/enum_tables.c',
  'text/field_tables.c',
  'text/fields.c',
  'text/guess_types.c',
  'text/instr_text.c',
  'text/read/alu.c',
  'text/read/body.c',
  'text/read/deref.c',
  'text/read/header.c',
  'text/read/instr.c',
  'text/read/intrinsic.c',
  'text/read/read.c',
  'text/read/scan.c',
  'text/read/tex.c',
  'text/read/type.c',
  'text/read/value.c',
  'text/read/variable.c',
  'text/write/instr.c',
  'text/write/value.c',
  'text/write/variable.c',
  'text/write/write.c',
  'trap.c',
  'validate.c',
)
nircheck_wraps += ['abort', '__assert_fail', 'nir_print_shader_annotated', 'ralloc_context']

# Feature probes. NIR's headers cannot be compiled before the build has generated their parts, so a
# probe looks for a piece of text in Mesa's source: it names the file, and what a tree with the
# feature has there or, with `false`, does not.
nir_h = 'src/compiler/nir/nir.h'
builder_h = 'src/compiler/nir/nir_builder.h'
intrinsics = 'src/compiler/nir/nir_intrinsics.py'
probes = {
  'CONVERT_FILTER' : ['src/compiler/nir/nir_shader_compiler_options.h', 'lower_convert_alu_types'],
  'CREATE_WITHOUT_INFO' : [nir_h, 'shader_info *si);', false],
  'DEF_AS_DEREF' : [nir_h, 'nir_def_is_##'],
  'DEF_INSTR' : [nir_h, 'nir_def_instr('],
  'FCANONICALIZE' : ['src/compiler/nir/nir_opcodes.py', '"fcanonicalize"'],
  'FORMAT_INDEX' : [intrinsics, '"fmt_idx"'],
  'FP_MATH_CTRL' : [nir_h, 'fp_math_ctrl'],
  'FULLY_LINKED' : [nir_h, 'nir_shader_fully_linked'],
  'GLOBAL_BOUNDED' : [intrinsics, '"global_bounded"'],
  'INTEGER_PROMOTION' : [nir_h, 'nir_opt_algebraic_integer_promotion'],
  'MESA_SHADER_STAGE' : ['src/compiler/shader_enums.h', '} mesa_shader_stage;'],
  'NON_UNIFORM_OFFSETS' : [nir_h, 'nir_lower_non_uniform_texture_offset_access'],
  'OPT_COPY_PROP' : [nir_h, 'nir_opt_copy_prop('],
  'PEEPHOLE_OPTIONS' : [nir_h, 'nir_opt_peephole_select_options'],
  'PHI_CALLBACK' : [nir_h, 'nir_lower_phis_to_scalar(nir_shader *shader, nir_vectorize_cb'],
  'PLAIN_GLOBAL_BUILDERS' : [builder_h, '\nnir_load_global(nir_builder', false],
  'POISON_MASK' : ['src/compiler/nir/nir_constant_expressions.h', 'poison'],
  'PREAMBLE_CLASSES' : [nir_h, 'nir_preamble_num_classes'],
  'PROGRESS' : [nir_h, 'nir_no_progress('],
  'PROGRESS_HOOKS' : [nir_h, 'nir_validate_progress_setup'],
  'R600_FP64_ARGUMENT' : ['src/gallium/drivers/r600/sfn/sfn_nir.h', 'bool support_fp64'],
  'ROUND_DOWN_COMPONENTS' : [nir_h, 'nir_round_down_components'],
  'SCRATCH_WITHOUT_MODES' : ['src/compiler/nir/nir_lower_scratch.c', 'nir_lower_vars_to_scratch_global'],
  'OFFSET_SHIFT' : [intrinsics, '"offset_shift"'],
  'OFFSET_SHIFT_NV' : [intrinsics, '"offset_shift_nv"'],
  'SIZED_BALLOT_QUERIES' : [intrinsics, '"ballot_bit_count_reduce", src_comp=[4], dest_comp=1, bit_sizes'],
  'SPLIT_VOTE_OPTIONS' : [nir_h, 'lower_vote_feq'],
  'STEAL_TEX_DEREF' : [nir_h, 'nir_steal_tex_deref'],
  'UMUL_16X16' : ['src/compiler/nir/nir_opcodes.py', '"umul_16x16"'],
  'SUBGROUP_SIZE_RANGE' : ['src/compiler/shader_info.h', 'min_subgroup_size'],
}

lacks = {}
foreach feature, probe : probes
  file = mesa_root / probe[0]
  lacks += {feature : (fs.is_file(file) and fs.read(file).contains(probe[1])) != probe.get(2, true)}
  config.set10('NC_LACKS_' + feature, lacks[feature])
endforeach

subdir('text')
