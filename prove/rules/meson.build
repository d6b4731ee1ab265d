nircheck_sources += files(
  'bits.c',
  'cases.c',
  'conditions.c',
  'instance.c',
  'prove.c',
  'reals.c',
  'samples.c',
  'shader.c',
)

nir_dir_argument = ['--nir-dir', mesa_root / 'src/compiler/nir']
rules_generator = [python, '-B', files('gen/emit_rules.py'), nir_dir_argument, '--output', '@OUTPUT@']
rules_generator_files = files('gen/mesa_rules.py', 'gen/options.py', 'gen/patterns.py')

nircheck_sources += custom_target(
  output : 'prover_version.c',
  depfile : 'prover_version.d',
  command : [
    python, '-B', files('gen/version.py'), nir_dir_argument,
    '--output', '@OUTPUT@', '--depfile', '@DEPFILE@',
  ],
)

# An archive of its own, so that a test's program can come with another table.
nircheck_parts += declare_dependency(
  link_with : static_library(
    'nircheck_rules',
    custom_target(
      output : 'rule_table.c',
      depfile : 'rule_table.d',
      command : [rules_generator, '--depfile', '@DEPFILE@'],
      depend_files : rules_generator_files,
    ),
    c_args : nircheck_args,
    include_directories : inc_nircheck,
    dependencies : idep_mesa,
  ),
)
