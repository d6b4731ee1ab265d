nircheck_sources += files(
  'barrier_tests.c',
  'divergence_tests.c',
  'info_tests.c',
  'invariance.c',
  'memory_tests.c',
  'optimisation_tests.c',
  'postconditions.c',
  'resource_tests.c',
  'round_trip_tests.c',
  'tests.c',
)

nircheck_sources += custom_target(
  input : 'emit_postconditions.py',
  output : 'postcondition_rows.c',
  command : [python, '-B', '@INPUT@', '--nir-dir', mesa_root / 'src/compiler/nir', '--output', '@OUTPUT@'],
  depend_files : files('arithmetic.py', 'gathered_info.py', 'gone.py', 'limits.py',
                       'optimisations.py', 'promises.py', '../gen/rows.py'),
  depends : mesa.get_variable('_libnir'),
)
