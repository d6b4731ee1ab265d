cli_sources = files(
  'arguments.c',
  'baseline.c',
  'batch.c',
  'batch_reduce.c',
  'bisect.c',
  'compare.c',
  'exec.c',
  'finding.c',
  'fuzz.c',
  'inputs.c',
  'list.c',
  'main.c',
  'merge.c',
  'opt.c',
  'options.c',
  'reduce.c',
  'replay.c',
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
