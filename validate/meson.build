nircheck_sources += files(
  'check.c',
  'contract.c',
  'invalid_ir.c',
)
