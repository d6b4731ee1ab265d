nircheck_sources += files(
  'call.c',
  'chain.c',
  'chain_parse.c',
  'chain_source.c',
  'libclc.c',
  'memset_constants.c',
  'mesa_opencl.c',
  'opencl.c',
  'opencl_args.c',
  'pipeline.c',
  'spirv_refusal.c',
  'spirv_step.c',
  'steps.c',
  'table.c',
  'target.c',
  'traits.c',
  'vulkan.c',
  'vulkan_features.c',
  'vulkan_resources.c',
)
nircheck_wraps += [
  'comma_separated_list_contains',
  'nir_opt_loop',
  'nir_validate_progress_finish',
  'nir_validate_progress_setup',
  'nir_validate_shader',
]
if not lacks['PROGRESS_HOOKS']
  nircheck_wraps += 'nir_trivialize_registers'
endif

nircheck_sources += custom_target(
  'pass_rows.c',
  input : [mesa.get_variable('_libnir'), 'adapters/alu.h', 'adapters/memory.h'],
  output : 'pass_rows.c',
  command : [
    python, '-B', files('table_gen/emit.py'),
    '--nir-h', mesa_root / 'src/compiler/nir/nir.h',
    '--output', '@OUTPUT@',
    '--library', '@INPUT@',
  ],
  depend_files : files('table_gen/emit.py', 'table_gen/model.py', 'table_gen/preconditions.py',
                       'table_gen/rows.py', 'table_gen/sources.py'),
)

subdir('targets')
