nircheck_sources += files(
  'alignment.c',
  'alignment_claims.c',
  'check.c',
  'contract.c',
  'invalid_ir.c',
  'known_bits.c',
  'known_bits_alu.c',
)
