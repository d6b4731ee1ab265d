nircheck_sources += files(
)
