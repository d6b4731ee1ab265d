nircheck_deps += cc.find_library('z3', has_headers : 'z3.h')

nircheck_sources += files(
  'abstraction.c',
  'encode.c',
  'encode_float.c',
  'encode_integer.c',
  'ieee.c',
  'ordering.c',
  'rewrite.c',
  'rounding.c',
  'solver.c',
  'step/effects.c',
  'step/expression.c',
  'step/inputs.c',
  'step/proof.c',
  'step/run_pairs.c',
  'term.c',
)

subdir('rules')
