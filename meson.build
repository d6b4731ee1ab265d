project(
  'nircheck',
  'c', 'cpp',
  version : '1.0.0',
  license : 'MIT',
  meson_version : '>= 1.4.0',
  default_options : [
    'buildtype=debugoptimized',
    'b_ndebug=false',
    'c_std=c11',
    'cpp_std=c++17',
    'wrap_mode=nofallback',
  ],
)

fs = import('fs')
cc = meson.get_compiler('c')
cpp = meson.get_compiler('cpp')
python = find_program('python3')

# Mesa tries versioned names from the newest down, and stops at a shim with nothing behind it.
foreach minor : range(6, 20)
  meson.override_find_program(f'python3.@minor@', python)
endforeach

if get_option('libfuzzer')
  instrument = cc.get_supported_arguments('-fsanitize=fuzzer-no-link', checked : 'require')
  add_global_arguments(instrument, language : ['c', 'cpp'])
  add_global_link_arguments(instrument, language : ['c', 'cpp'])
endif

# scripts/setup builds SPIRV-Tools in .deps where the system's is too old.
spirv_tools_header = 'spirv-tools/libspirv.h'
dep_spirv_tools = dependency('SPIRV-Tools', version : '>= 2025.1', required : false)
if not dep_spirv_tools.found()
  if not fs.is_dir('.deps/spirv-tools')
    error('SPIRV-Tools 2025.1 or later is needed: run scripts/setup, which builds one, or name ' +
          'the folder of your SPIRV-Tools.pc with -Dpkg_config_path')
  endif
  dep_spirv_tools = declare_dependency(
    link_args : meson.project_source_root() / '.deps/spirv-tools/libSPIRV-Tools.a',
  )
  spirv_tools_header = meson.project_source_root() / '.deps/spirv-tools' / spirv_tools_header
endif

# Mesa is configured for its compilers alone: no LLVM, no window system, and an API only for a
# whole driver. scripts/setup sets the same two options in a build folder that exists already.
mesa_options = {
  'gallium-drivers' : 'r600,freedreno', 'tools' : 'intel,panfrost', 'vulkan-drivers' : '',
  'platforms' : '', 'glx' : 'disabled', 'egl' : 'disabled', 'gbm' : 'disabled',
  'glvnd' : 'disabled', 'llvm' : 'disabled', 'gallium-va' : 'disabled', 'video-codecs' : '',
  'opengl' : 'false', 'gles1' : 'disabled', 'gles2' : 'disabled', 'zstd' : 'disabled',
  'valgrind' : 'disabled', 'libunwind' : 'disabled', 'lmsensors' : 'disabled',
  'xmlconfig' : 'disabled', 'shader-cache' : 'disabled', 'spirv-tools' : 'disabled',
  'allow-fallback-for' : '',
}
if 'radv' in get_option('targets')
  mesa_options += {'vulkan-drivers' : 'amd'}
endif
if 'r600-gl' in get_option('targets')
  mesa_options += {'opengl' : 'true'}
endif
if get_option('mesa') != 'mesa'
  # A tree refuses options that it does not have.
  tree = 'subprojects' / get_option('mesa')
  tree_options = fs.read(
    tree / (fs.is_file(tree / 'meson.options') ? 'meson.options' : 'meson_options.txt'),
  )
  mesa_options += {'gallium-vdpau' : 'disabled', 'gallium-xa' : 'disabled'}
  # Without this file, Panfrost's compiler only configures along with a driver that needs LLVM.
  if not fs.is_file(tree / 'src/panfrost/compiler/pan_compiler.c')
    mesa_options += {'tools' : 'intel'}
  endif
endif
mesa_defaults = ['werror=false']
foreach name, value : mesa_options
  if not is_variable('tree_options') or tree_options.contains(f'\'@name@\'')
    mesa_defaults += f'@name@=@value@'
  endif
endforeach
mesa = subproject(get_option('mesa'), default_options : mesa_defaults)

if mesa.get_variable('with_mesa_ndebug')
  error('Mesa has no nir_validate in this build: use -Dbuildtype=debugoptimized -Db_ndebug=false')
endif

mesa_root = mesa.get_variable('dir_source_root')
xxd = [python, '-B', mesa_root / 'src/util/xxd.py', '@INPUT@', '@OUTPUT@', '-n']
corpus_install_dir = get_option('datadir') / 'nircheck' / 'kernels'

# Mesa's headers count as system headers, so that our warnings stay on our code.
mesa_roots = [mesa_root, meson.project_build_root() / 'subprojects' / fs.name(mesa_root)]
mesa_args = mesa.get_variable('pre_args')
foreach folder : ['include', 'src', 'src/compiler', 'src/compiler/nir', 'src/compiler/spirv']
  foreach root : mesa_roots
    mesa_args += '-isystem' + root / folder
  endforeach
endforeach
idep_mesa = declare_dependency(
  compile_args : mesa_args,
  include_directories : [mesa.get_variable('inc_include'), mesa.get_variable('inc_src')],
  dependencies : [
    mesa.get_variable('idep_nir'),
    mesa.get_variable('idep_vtn'),
    mesa.get_variable('idep_mesautil'),
  ],
)

dep_libclc = dependency('libclc')
libclc_dir = dep_libclc.get_variable(pkgconfig : 'libexecdir')
nircheck_deps = [
  # This comes first: Mesa 25.0 links the system's SPIRV-Tools too, however old that is.
  dep_spirv_tools,
  idep_mesa,
  dependency('jansson'),
  dependency('libxml-2.0', include_type : 'system'),
  dependency('zlib'),
  cc.find_library('m'),
]
nircheck_args = ['-Wall', '-Wextra', '-ffunction-sections', '-fno-math-errno']
inc_nircheck = include_directories('.')

config = configuration_data()
config.set_quoted('NC_VERSION', meson.project_version())
config.set_quoted('NC_MESA_VERSION', fs.read(mesa_root / 'VERSION').strip())
config.set_quoted('NC_LIBCLC_DIR', libclc_dir)
config.set_quoted('NC_SOURCE_CORPUS', meson.project_source_root() / 'corpus' / 'kernels')
config.set_quoted('NC_INSTALLED_CORPUS', fs.relative_to(corpus_install_dir, get_option('bindir')))

# Each folder adds its sources, the Mesa functions that it intercepts, and libraries of its own.
nircheck_sources = []
nircheck_wraps = []
nircheck_parts = []
foreach folder : [
  'support', 'ir', 'hooks', 'corpus', 'passes', 'interp', 'prove', 'validate', 'runner', 'report',
  'reducer', 'fuzz',
]
  subdir(folder)
endforeach
configure_file(output : 'nc_config.h', configuration : config)

libnircheck = static_library(
  'nircheck',
  nircheck_sources,
  c_args : nircheck_args,
  include_directories : inc_nircheck,
  dependencies : nircheck_deps,
)

# Every case is a fork, which would bind each library call anew.
nircheck_link_args = ['-Wl,--gc-sections', '-Wl,-z,now', '-Wl,--build-id']
foreach symbol : nircheck_wraps
  nircheck_link_args += f'-Wl,--wrap=@symbol@'
endforeach

idep_nircheck = declare_dependency(
  compile_args : nircheck_args,
  include_directories : inc_nircheck,
  dependencies : [nircheck_deps, nircheck_parts],
  link_whole : libnircheck,
  link_args : nircheck_link_args,
)

subdir('cli')

nircheck = executable(
  'nircheck',
  dependencies : idep_nircheck,
  link_whole : libnircheck_cli,
  link_language : 'cpp',
  install : true,
)

if get_option('libfuzzer')
  executable(
    'nircheck-libfuzzer',
    'fuzz/engine/libfuzzer.c',
    dependencies : idep_nircheck,
    link_args : '-fsanitize=fuzzer',
    link_language : 'cpp',
  )
endif

subdir('data')
subdir('tests')
