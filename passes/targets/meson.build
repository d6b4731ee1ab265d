nircheck_sources += files('declarations.c', 'generic.c', 'r600_follow.c', 'state_tracker.c')

# For each driver: our files, and the variables of Mesa's build that they need. A tree that lacks
# one of those is built without that target.
drivers = {
  'r600' : {
    'sources' : files('r600.c', 'r600_shim.cpp'),
    'includes' : ['inc_gallium', 'inc_gallium_aux', 'inc_gallium_drivers', 'inc_amd_common'],
    'libraries' : ['libr600', 'libgallium', '_libgalliumvl_stub'],
    'dependencies' : [],
    'folders' : ['src/gallium/drivers/r600'],
  },
  'brw' : {
    'sources' : files('brw.c', 'iris.c'),
    'includes' : ['inc_gallium', 'inc_gallium_aux', 'inc_mesa', 'inc_intel', 'inc_intel_compiler'],
    'libraries' : ['libisl', 'libgallium'],
    'dependencies' : ['idep_intel_compiler_brw', 'idep_intel_dev', 'idep_mda', 'dep_libdrm'],
    'generated' : ['sha1_h'],
    'folders' : ['src/intel', 'src/intel/compiler/brw', 'src/gallium/drivers/iris'],
    'mesa_sources' : ['src/gallium/drivers/iris/iris_nir_analyze_ubo_ranges.c'],
    'own_includes' : include_directories('iris_include'),
    'wraps' : ['brw_postprocess_nir_out_of_ssa'],
  },
  'ir3' : {
    'sources' : files('ir3.c'),
    'includes' : ['inc_gallium', 'inc_gallium_aux', 'inc_freedreno'],
    'libraries' : ['libfreedreno_ir3'],
    'dependencies' : ['idep_libfreedreno_common'],
    'folders' : ['src/freedreno/common', 'src/freedreno/ir3', 'src/gallium/drivers/freedreno'],
    'mesa_sources' : ['src/gallium/drivers/freedreno/ir3/ir3_descriptor.c'],
    'wraps' : ['ir3_context_init', 'ir3_ra', 'ir3_sched'],
  },
  'panfrost' : {
    'sources' : files('panfrost.c'),
    'includes' : ['inc_gallium', 'inc_gallium_aux', 'inc_panfrost'],
    'libraries' : ['libpanfrost_compiler'],
    'dependencies' : ['idep_bi_opcodes_h', 'dep_libdrm', 'libpanfrost_model_dep'],
    'generated' : ['pan_packers'],
    'folders' : ['src/panfrost/model', 'src/gallium/drivers/panfrost'],
    'mesa_sources' : [
      'src/gallium/drivers/panfrost/pan_nir_lower_res_indices.c',
      'src/gallium/drivers/panfrost/pan_nir_lower_sysvals.c',
    ],
  },
}

any_gallium = false
foreach name, driver : drivers
  wanted = name in get_option('targets') or name + '-gl' in get_option('targets')
  # Only r600 keeps to one shader, as the hooks must assume with an older NIR_PASS.
  wanted = wanted and (name == 'r600' or not lacks['PROGRESS_HOOKS'])
  found = {}
  foreach kind : ['includes', 'libraries', 'dependencies', 'generated']
    values = []
    foreach variable : driver.get(kind, [])
      value = mesa.get_variable(variable, [])
      wanted = wanted and [value] != [[]]
      values += value
    endforeach
    found += {kind : values}
  endforeach
  config.set10('NC_HAVE_' + name.to_upper(), wanted)
  if not wanted
    continue
  endif

  args = nircheck_args + ['-fdata-sections']
  foreach folder : driver['folders']
    foreach root : mesa_roots
      args += '-isystem' + root / folder
    endforeach
  endforeach
  # Meson lets no project name a subproject's file, but it may include one.
  sources = [driver['sources'], found['generated']]
  foreach path : driver.get('mesa_sources', [])
    sources += configure_file(
      input : 'mesa_source.c.in',
      output : fs.name(path),
      configuration : {'path' : path.substring(4)},
    )
  endforeach

  any_gallium = any_gallium or name != 'r600'
  nircheck_wraps += driver.get('wraps', [])
  nircheck_parts += declare_dependency(
    link_with : static_library(
      'nircheck_' + name,
      sources,
      c_args : args,
      cpp_args : args,
      include_directories : [inc_nircheck, driver.get('own_includes', [])],
      dependencies : [
        idep_mesa,
        declare_dependency(
          include_directories : found['includes'],
          dependencies : found['dependencies'],
        ).as_system(),
      ],
      link_with : found['libraries'],
    ),
  )
endforeach

if any_gallium
  nircheck_sources += files('gallium.c')
endif

# The whole drivers, each with a variable that Mesa's build has only with that driver's options.
whole_drivers = {'radv' : ['radv', 'libvulkan_radeon'], 'r600-gl' : ['gl', 'libmesa']}
foreach name, driver : whole_drivers
  config.set10('NC_HAVE_' + name.underscorify().to_upper(), false)
  if name not in get_option('targets') or not fs.is_dir(driver[0])
    continue
  elif lacks['PROGRESS_HOOKS']
    error(f'The target @name@ needs a later Mesa')
  elif [mesa.get_variable(driver[1], [])] == [[]]
    error(f'The target @name@ needs other options of Mesa: give scripts/setup --targets')
  endif
  if not is_variable('idep_shim')
    subdir('drivers')
  endif
  subdir(driver[0])
endforeach
