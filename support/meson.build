nircheck_sources += files(
  'escape.c',
  'file.c',
  'patterns.c',
  'pool.c',
  'process.c',
  'scanner.c',
  'symbol.c',
  'tool.c',
)
