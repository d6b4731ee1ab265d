nircheck_sources += files(
  'file.c',
)
