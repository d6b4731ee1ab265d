nircheck_sources += files(
  'campaign.c',
  'campaign_log.c',
  'campaign_state.c',
  'checkpoint.c',
  'coverage/edges.c',
  'coverage/feedback.c',
  'coverage/recipe.c',
  'gen/access.c',
  'gen/alu.c',
  'gen/arguments.c',
  'gen/back_ends.c',
  'gen/calls.c',
  'gen/control.c',
  'gen/corners/arrays.c',
  'gen/corners/floats.c',
  'gen/corners/front_ends.c',
  'gen/counter.c',
  'gen/expressions.c',
  'gen/group.c',
  'gen/images.c',
  'gen/kernel.c',
  'gen/lookups.c',
  'gen/loops.c',
  'gen/memory.c',
  'gen/neighbours.c',
  'gen/objects.c',
  'gen/patterns.c',
  'gen/subgroups.c',
  'gen/values.c',
  'gen/vectors.c',
  'job.c',
  'make_case.c',
  'mutate.c',
  'seeds.c',
  'vary.c',
)

nircheck_sources += custom_target(
  input : 'gen/tables/rules_gen.py',
  output : 'algebraic_rules.c',
  command : [python, '-B', '@INPUT@', '--nir-dir', mesa_root / 'src/compiler/nir', '--output', '@OUTPUT@'],
  depend_files : mesa_root / 'src/compiler/nir/nir_opt_algebraic.py',
)

# `fuzz --focus` looks for this in the build folder that it runs from.
nircheck_sources += fs.copyfile('coverage/relink.py', 'relink.py')

nircheck_sources += custom_target(
  input : 'gen/tables/focus_gen.py',
  output : 'pass_sources.c',
  command : [python, '-B', '@INPUT@', '--mesa', mesa_root, '--output', '@OUTPUT@'],
  depends : mesa.get_variable('_libnir'),
)
