nircheck_sources += files(
  'escape.c',
  'file.c',
  'patterns.c',
  'process.c',
  'scanner.c',
  'symbol.c',
  'tool.c',
)
