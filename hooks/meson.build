hook_wraps = ['comma_separated_list_contains', 'nir_opt_loop', 'nir_validate_shader']
if lacks['PROGRESS_HOOKS']
  hook_version = 'wrap_mesa_25_0.c'
else
  hook_version = 'wrap_mesa_current.c'
  hook_wraps += [
    'nir_trivialize_registers', 'nir_validate_progress_finish', 'nir_validate_progress_setup',
  ]
endif

hook_link_args = []
foreach symbol : hook_wraps
  hook_link_args += f'-Wl,--wrap=@symbol@'
endforeach

idep_hooks = declare_dependency(
  include_directories : inc_nircheck,
  dependencies : idep_mesa,
  link_args : hook_link_args,
  link_whole : static_library(
    'nircheck_hooks',
    files('step_id.c', 'steps.c', 'wrap.c', hook_version),
    c_args : nircheck_args,
    include_directories : inc_nircheck,
    dependencies : idep_mesa,
  ),
)
nircheck_parts += idep_hooks
