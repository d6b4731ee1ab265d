# OpenGL, with the gallium drivers that are wanted. Only these files see the headers of src/mesa.
gl_args = nircheck_args
foreach folder : ['src/mesa', 'src/mesa/glapi/glapi/gen', 'src/gallium/drivers/r600']
  foreach root : mesa_roots
    gl_args += '-isystem' + root / folder
  endforeach
endforeach

gl_includes = []
foreach name : ['inc_gallium', 'inc_gallium_aux', 'inc_gallium_drivers', 'inc_amd_common', 'inc_mesa']
  gl_includes += mesa.get_variable(name)
endforeach
gl_libraries = []
foreach name : ['libmesa', 'libglapi', 'libgallium', '_libgalliumvl_stub', 'libr600', 'libradeonwinsys']
  gl_libraries += mesa.get_variable(name)
endforeach

config.set10('NC_HAVE_R600_GL', true)
nircheck_wraps += [
  'gl_assign_attribute_or_color_locations', 'gl_nir_detect_recursion_linked',
  'gl_nir_link_uniform_blocks', 'gl_nir_link_uniforms', 'gl_nir_link_varyings',
  'gl_nir_lower_discard_flow', 'gl_nir_lower_named_interface_blocks',
  'gl_nir_lower_optimize_varyings', 'gl_nir_lower_samplers_as_deref', 'gl_nir_opts',
  'glsl_float64_funcs_to_nir',
  'r600_lower_and_optimize_nir', 'r600_shader_from_nir', 'st_finalize_program',
  'st_get_common_variant', 'st_get_fp_variant',
]
nircheck_parts += declare_dependency(
  dependencies : idep_shim,
  link_with : static_library(
    'nircheck_gl',
    files('captures.c', 'context.c', 'linker_steps.c', 'program.c', 'r600.c', 'r600_scan.c',
          'uniforms.c', 'variants.c', 'varyings.c'),
    files('contracts/blocks.c', 'contracts/discards.c', 'contracts/leaves.c',
          'contracts/locations.c', 'contracts/matches.c', 'contracts/members.c',
          'contracts/passes.c', 'contracts/references.c', 'contracts/uniforms.c'),
    mesa.get_variable('main_api_exec_decl_h'),
    c_args : gl_args,
    include_directories : inc_nircheck,
    dependencies : [
      idep_mesa,
      declare_dependency(
        include_directories : gl_includes,
        dependencies : [mesa.get_variable('idep_libglsl'), mesa.get_variable('dep_libdrm')],
      ).as_system(),
    ],
    link_with : gl_libraries,
  ),
)
