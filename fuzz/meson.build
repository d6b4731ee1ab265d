nircheck_sources += files(
  'campaign.c',
  'checkpoint.c',
  'feedback.c',
  'gen_alu.c',
  'gen_arguments.c',
  'gen_control.c',
  'gen_group.c',
  'gen_kernel.c',
  'gen_memory.c',
  'gen_objects.c',
  'gen_rules.c',
  'gen_values.c',
  'job.c',
  'ledger.c',
  'ledger_log.c',
  'make_case.c',
  'mutate.c',
  'seeds.c',
  'vary.c',
)

nircheck_sources += custom_target(
  input : 'rules_gen.py',
  output : 'algebraic_rules.c',
  command : [python, '-B', '@INPUT@', '--nir-dir', mesa_root / 'src/compiler/nir', '--output', '@OUTPUT@'],
  depend_files : mesa_root / 'src/compiler/nir/nir_opt_algebraic.py',
)
