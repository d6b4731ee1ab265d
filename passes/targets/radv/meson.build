# The newest part of RADV that abi.c reads.
if not fs.read(mesa_root / 'src/amd/vulkan/radv_shader_info.h').contains('descriptor_heap')
  error('The target radv needs Mesa 26.1 or later: leave it out of scripts/setup --targets')
endif

# Mesa makes a shared library of RADV, where --wrap would not reach. So we take its objects, and
# link what it links.
radv_headers = []
radv_links = []
foreach variable : [
  'dep_libdrm_amdgpu', 'dep_thread', 'dep_elf', 'dep_dl', 'idep_aco', 'idep_vulkan_util',
  'idep_vulkan_wsi', 'idep_vulkan_runtime', 'idep_amd_generated_headers', 'idep_xmlconfig',
]
  foreach dep : [mesa.get_variable(variable)]
    radv_headers += dep.partial_dependency(compile_args : true, includes : true, sources : true)
    radv_links += dep.partial_dependency(link_args : true, links : true)
  endforeach
endforeach

radv_args = nircheck_args + ['-fdata-sections']
foreach folder : [
  'src/amd', 'src/amd/common', 'src/amd/common/nir', 'src/amd/compiler', 'src/amd/vulkan',
  'src/util', 'src/vulkan/runtime', 'src/vulkan/util', 'src/vulkan/wsi',
]
  foreach root : mesa_roots
    radv_args += '-isystem' + root / folder
  endforeach
endforeach

select_program = '_ZN3aco14select_programEPNS_7ProgramEjPKP10nir_shaderP16ac_shader_config'
select_program += 'PK20aco_compiler_optionsPK15aco_shader_infoPK14ac_shader_args'

libnircheck_radv = static_library(
  'nircheck_radv',
  files(
    'abi.c', 'abi_attributes.c', 'abi_io.c', 'aco_errors.c', 'aco_program.cpp',
    'contracts/accesses.c', 'contracts/descriptors.c', 'contracts/hardware.c', 'contracts/lowered.c',
    'contracts/selectable.c', 'create.c', 'device.c', 'given.c', 'layout.c',
    'limits.c', 'radv.c', 'recorded.c', 'state.c', 'steps.c', 'structures.c',
  ),
  mesa.get_variable('radv_entrypoints')[0],
  c_args : radv_args,
  cpp_args : [radv_args, f'-DNC_SELECT_PROGRAM="@select_program@"'],
  include_directories : inc_nircheck,
  dependencies : [idep_mesa, radv_headers, dependency('jansson')],
)

config.set10('NC_HAVE_RADV', true)
nircheck_wraps += [
  'ac_nir_flag_smem_for_loads', 'ac_nir_lower_global_access', 'ac_nir_lower_legacy_gs',
  'ac_nir_lower_mesh_inputs_to_mem', 'ac_nir_lower_task_outputs_to_mem', 'aco_compile_shader',
  'nir_lower_bit_size', 'radv_graphics_shaders_compile', 'radv_nir_lower_intrinsics_early', 'radv_nir_trim_fs_color_exports',
  'radv_pipeline_stage_finish',
  'radv_postprocess_nir', 'radv_recompute_fs_input_bases', 'spirv_to_nir', 'vk_set_subgroup_size',
  select_program,
]
nircheck_parts += declare_dependency(
  objects : mesa.get_variable('libvulkan_radeon').extract_all_objects(recursive : false),
  link_with : [
    libnircheck_radv, mesa.get_variable('libamd_common'), mesa.get_variable('libamdgpu_addrlib'),
  ],
  dependencies : [idep_shim, radv_links],
)
