nircheck_sources += files(
  'steps.c',
)
nircheck_wraps += [
  'comma_separated_list_contains',
  'nir_opt_loop',
  'nir_validate_progress_finish',
  'nir_validate_progress_setup',
  'nir_validate_shader',
]
if not lacks['PROGRESS_HOOKS']
  nircheck_wraps += 'nir_trivialize_registers'
endif
