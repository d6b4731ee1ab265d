cli_sources = files(
  'arguments.c',
  'baseline.c',
  'batch.c',
  'exec.c',
  'inputs.c',
  'list.c',
  'main.c',
  'merge.c',
  'opt.c',
  'options.c',
  'reporting.c',
  'run.c',
)

libnircheck_cli = static_library(
  'nircheck_cli',
  cli_sources,
  c_args : nircheck_args,
  include_directories : inc_nircheck,
  dependencies : nircheck_deps,
)
