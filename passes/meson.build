nircheck_sources += files(
  'chain/chain.c',
  'chain/parse.c',
  'chain/source.c',
  'frontend/libclc.c',
  'frontend/linking.c',
  'frontend/memset_constants.c',
  'frontend/mesa_opencl.c',
  'frontend/opencl.c',
  'frontend/opencl_args.c',
  'frontend/spirv_refusal.c',
  'frontend/spirv_step.c',
  'frontend/unused_functions.c',
  'frontend/vulkan.c',
  'frontend/vulkan_features.c',
  'frontend/vulkan_resources.c',
  'pipeline.c',
  'table/call.c',
  'table/follow.c',
  'table/loaded.c',
  'table/io_property_tests.c',
  'table/properties.c',
  'table/property_tests.c',
  'table/table.c',
  'target.c',
)

nircheck_sources += custom_target(
  'pass_rows.c',
  input : [mesa.get_variable('_libnir'), 'table/adapters/alu.h', 'table/adapters/analyses.h',
           'table/adapters/control_flow.h', 'table/adapters/doubles.h',
           'table/adapters/fixed_function.h', 'table/adapters/graphics.h',
           'table/adapters/memory.h', 'table/adapters/resources.h'],
  output : 'pass_rows.c',
  command : [
    python, '-B', files('table/gen/emit.py'),
    '--nir-h', mesa_root / 'src/compiler/nir/nir.h',
    '--output', '@OUTPUT@',
    '--library', '@INPUT@',
  ],
  depend_files : files('table/gen/emit.py', 'table/gen/graphics_rows.py', 'table/gen/model.py',
                       'table/gen/preconditions.py', 'table/gen/rows.py', 'table/gen/sources.py'),
)

subdir('table/postconditions')
subdir('targets')
