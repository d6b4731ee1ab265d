nircheck_sources += files(
  'bindings.c',
  'bindings_text.c',
  'cache.c',
  'entries.c',
  'file.c',
  'flags.c',
  'glsl.c',
  'header.c',
  'header_arg.c',
  'header_fit.c',
  'launch.c',
  'launch_text.c',
  'manifest.c',
  'module.c',
  'opencl_c.c',
  'scanner.c',
  'source.c',
  'spirv.c',
  'tool.c',
  'values.c',
)

nircheck_sources += custom_target(
  input : 'corpus.rng',
  output : 'corpus_rng.h',
  command : [xxd, 'corpus_rng'],
)
