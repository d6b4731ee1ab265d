# What the whole drivers share. Both kernel drivers' shims define the same names, so they are
# compiled here and not taken from Mesa's build.
shim_sources = []
foreach kernel : ['amdgpu', 'radeon']
  shim_sources += configure_file(
    input : 'shim_source.c.in',
    output : kernel + '_shim.c',
    configuration : {'kernel' : kernel},
  )
endforeach
foreach path : ['drm-shim/device.c', 'amd/common/amdgpu_devices.c']
  shim_sources += configure_file(
    input : '../mesa_source.c.in',
    output : fs.name(path),
    configuration : {'path' : path},
  )
endforeach

shim_deps = [
  idep_mesa,
  declare_dependency(
    include_directories : mesa.get_variable('inc_amd'),
    dependencies : mesa.get_variable('dep_libdrm'),
  ).as_system(),
]

nircheck_wraps += ['drmGetDevice2', 'drmGetDevices2']
idep_shim = declare_dependency(
  link_with : static_library(
    'nircheck_shim',
    files('environment.c', 'metadata.c', 'shim.c'),
    shim_sources,
    c_args : nircheck_args,
    include_directories : inc_nircheck,
    dependencies : shim_deps,
  ),
)
