nircheck_sources += files('memory_tests.c', 'postconditions.c', 'tests.c')

nircheck_sources += custom_target(
  input : 'emit_postconditions.py',
  output : 'postcondition_rows.c',
  command : [python, '-B', '@INPUT@', '--nir-dir', mesa_root / 'src/compiler/nir', '--output', '@OUTPUT@'],
  depend_files : files('gone.py', 'promises.py', '../gen/rows.py'),
  depends : mesa.get_variable('_libnir'),
)
