nircheck_sources += files(
  'cache_file.c',
  'enum_name.c',
  'escape.c',
  'file.c',
  'patterns.c',
  'pool.c',
  'process.c',
  'scanner.c',
  'symbol.c',
  'tool.c',
)

nircheck_deps += dependency('libelf')
