nircheck_sources += files(
  'align_lines.c',
  'diff.c',
  'hash.c',
  'instr_text.c',
  'shader.c',
  'trap.c',
  'write.c',
)
nircheck_wraps += ['abort', '__assert_fail', 'nir_print_shader_annotated']
