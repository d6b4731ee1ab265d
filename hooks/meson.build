hook_wraps = ['comma_separated_list_contains', 'nir_opt_loop', 'nir_validate_shader']
hook_wraps += [
  'nir_compact_varyings', 'nir_gather_clip_cull_distance_sizes_from_vars',
  'nir_gather_xfb_info_from_intrinsics', 'nir_gather_xfb_info_with_varyings',
  'nir_io_add_intrinsic_xfb_info', 'nir_link_opt_varyings', 'nir_link_varying_precision',
  'nir_link_xfb_varyings', 'nir_lower_io_array_vars_to_elements', 'nir_lower_io_arrays_to_elements',
  'nir_opt_varyings', 'nir_opt_varyings_bulk', 'nir_recompute_io_bases',
  'nir_remove_unused_varyings', 'nir_shader_gather_xfb_info',
]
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
    files('step_id.c', 'steps.c', 'wrap.c', 'wrap_graphics.c', hook_version),
    c_args : nircheck_args,
    include_directories : inc_nircheck,
    dependencies : idep_mesa,
  ),
)
nircheck_parts += idep_hooks
