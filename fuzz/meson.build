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
  'gen/graphics/buffers.c',
  'gen/graphics/fragments.c',
  'gen/graphics/inputs.c',
  'gen/graphics/outputs.c',
  'gen/graphics/pipeline.c',
  'gen/graphics/stages.c',
  'gen/graphics/system_values.c',
  'gen/graphics/textures.c',
  'gen/graphics/varyings.c',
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
  'graphics/case.c',
  'graphics/chain.c',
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
  depend_files : [mesa_root / 'src/compiler/nir/nir_opt_algebraic.py', rules_generator_files],
)

# `fuzz --focus` looks for this in the build folder that it runs from.
nircheck_sources += fs.copyfile('coverage/relink.py', 'relink.py')
# And `--load` for this.
nircheck_sources += fs.copyfile('coverage/load_passes.py', 'load_passes.py')

nircheck_sources += custom_target(
  input : 'gen/tables/focus_gen.py',
  output : 'pass_sources.c',
  command : [python, '-B', '@INPUT@', '--mesa', mesa_root, '--output', '@OUTPUT@'],
  depends : mesa.get_variable('_libnir'),
)
