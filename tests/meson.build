found = {'unit' : [], 'fault' : [], 'cli' : [], 'benchmark' : [], 'bug' : [], 'theme' : []}
listing = run_command('find-tests', check : true).stdout().strip()
foreach line : listing.split('\n')
  kind = line.split()[0]
  found += {kind : found[kind] + [line.split()[1]]}
endforeach
# scripts/test compares this with the files that are there now.
configure_file(output : 'found.txt', command : [find_program('find-tests')], capture : true)

# No test is timed. This only ends one that hangs.
timeout = 1200
root = meson.project_source_root()

# Some forty programs each hold Mesa's compilers, so linking is most of the tests' build.
idep_test_program = declare_dependency(
  dependencies : idep_nircheck,
  link_args : cpp.get_supported_link_arguments('-fuse-ld=mold'),
)

targets = ['generic']
foreach name : get_option('targets')
  if config.get('NC_HAVE_' + name.underscorify().to_upper(), 0) == 1
    targets += name
  endif
endforeach

# Suite "unit": each unit/test_AREA.c is a cmocka program, linked with the other files there.

dep_cmocka = dependency('cmocka')

unit_tests = []
unit_helpers = []
foreach source : found['unit']
  if fs.name(source).startswith('test_')
    unit_tests += source
  else
    unit_helpers += source
  endif
endforeach

libunit_helpers = static_library(
  'unit_helpers',
  unit_helpers,
  c_args : nircheck_args,
  include_directories : inc_nircheck,
  dependencies : [nircheck_deps, dep_cmocka],
  build_by_default : false,
)

foreach source : unit_tests
  test(
    fs.stem(source).substring(5),
    executable(
      fs.stem(source),
      source,
      dependencies : [idep_test_program, dep_cmocka],
      link_whole : libunit_helpers,
      link_language : 'cpp',
      build_by_default : false,
    ),
    suite : 'unit',
    protocol : 'tap',
    env : {'CMOCKA_MESSAGE_OUTPUT' : 'TAP'},
    workdir : root,
    timeout : timeout,
  )
endforeach

# Suite "cli" and the benchmarks: Python programs that drive nircheck (see cli/harness.py).

# faults/claims.c stands between these and their callers.
wrapped_analyses = []
foreach analysis : [
  'nir_addition_might_overflow', 'nir_analyze_fp_class', 'nir_def_bits_used',
  'nir_def_num_lsb_zero', 'nir_deserialize', 'nir_divergence_analysis',
  'nir_divergence_analysis_impl', 'nir_gs_count_vertices_and_primitives', 'nir_serialize',
  'nir_loop_analyze_impl', 'nir_mod_analysis', 'nir_shader_gather_info', 'nir_unsigned_upper_bound',
]
  wrapped_analyses += '-Wl,--wrap=' + analysis
endforeach

# Linked ahead of the product's archive, a table of algebraic rules takes the place of Mesa's.
rule_tables = {}
foreach script : ['faults/rules.py', 'bench/mutated_rules.py']
  rule_tables += {
    fs.stem(script) : custom_target(
      input : script,
      output : fs.stem(script) + '.c',
      command : [rules_generator, '@INPUT@'],
      depend_files : rules_generator_files,
    ),
  }
endforeach

nircheck_faulty = executable(
  'nircheck-faulty',
  found['fault'],
  rule_tables['rules'],
  dependencies : idep_test_program,
  link_whole : libnircheck_cli,
  link_args : wrapped_analyses,
  link_language : 'cpp',
  build_by_default : false,
)

subdir('past-bugs')

python_test = {
  'env' : {
    'NIRCHECK' : nircheck.full_path(),
    'NIRCHECK_FAULTY' : nircheck_faulty.full_path(),
    'NIRCHECK_BUGS' : past_bugs_dir,
    'NIRCHECK_BUILD' : meson.project_build_root(),
    'PYTHONPATH' : meson.current_source_dir() / 'cli',
    'PYTHONDONTWRITEBYTECODE' : '1',
  },
  'depends' : [nircheck, nircheck_faulty, past_bug_programs, man_page],
  'workdir' : root,
}

foreach script : found['cli']
  test(
    fs.stem(script).substring(5),
    python,
    args : files(script),
    suite : 'cli',
    protocol : 'tap',
    timeout : timeout,
    kwargs : python_test,
  )
endforeach

# Suite "refinement": pairs of shaders, each with its verdict. The script finds the files.

product_test = python_test + {'depends' : nircheck, 'protocol' : 'tap', 'timeout' : timeout}
test('refinement', python, args : files('refinement/run.py'), suite : 'refinement', kwargs : product_test)

plain_mesa = executable(
  'plain',
  'bench/plain.c',
  dependencies : idep_test_program,
  link_language : 'cpp',
  build_by_default : false,
)
clocked = executable(
  'nircheck-clocked',
  'bench/pipeline_clock.c',
  dependencies : idep_test_program,
  link_whole : libnircheck_cli,
  link_args : [
    '-Wl,--wrap=nc_pipeline_run,--wrap=nc_validate,--wrap=nc_validate_surveyed',
    '-Wl,--wrap=nc_add_observer',
    '-Wl,--wrap=nir_shader_clone,--wrap=nir_serialize,--wrap=nir_deserialize',
  ],
  link_language : 'cpp',
  build_by_default : false,
)
mutated_rules = executable(
  'nircheck-mutated-rules',
  rule_tables['mutated_rules'],
  dependencies : idep_test_program,
  link_whole : libnircheck_cli,
  link_language : 'cpp',
  build_by_default : false,
)
python_benchmark = python_test + {
  'env' : python_test['env'] + {
    'NIRCHECK_PLAIN' : plain_mesa.full_path(),
    'NIRCHECK_CLOCKED' : clocked.full_path(),
  },
  'depends' : [python_test['depends'], plain_mesa, clocked, mutated_rules],
}

foreach script : found['benchmark']
  benchmark(
    fs.stem(script).substring(6),
    python,
    args : files(script),
    timeout : 0,
    kwargs : python_benchmark,
  )
endforeach

# Suites "corpus" and "fuzz": nircheck itself, against what is known of this Mesa. A version with no
# baselines of its own is held against the pinned release's.

baselines = meson.current_source_dir() / 'baselines' / config.get_unquoted('NC_MESA_VERSION')
if not fs.is_dir(baselines)
  baselines = meson.current_source_dir() / 'baselines' / '26.1.6'
endif
kernels = root / 'corpus' / 'kernels'
output = meson.current_build_dir() / 'output'
nircheck_test = {'protocol' : 'tap', 'timeout' : timeout}

foreach target : targets
  common = ['--tap', '-j', '1', '--target', target]
  # RADV's lowering differs by generation and by wave size.
  if target == 'radv'
    common += ['--target', 'radv:vega10', '--target', 'radv:gfx1201-wave32']
  endif
  foreach folder : found['theme']
    theme = folder.split('/')[-2]
    # No driver that we model is given generic pointers.
    if theme == 'generic' and target != 'generic'
      continue
    endif
    # Shader tests are for OpenGL, which takes nothing but GLSL.
    if target == 'r600-gl' ? theme not in ['opengl', 'graphics', 'vulkan'] : theme == 'opengl'
      continue
    endif
    if target == 'radv' ? theme not in ['amd', 'graphics', 'vulkan'] : theme == 'amd'
      continue
    endif
    # No baseline lists what the graphics shaders show in other versions.
    if theme == 'graphics' and config.get_unquoted('NC_MESA_VERSION') != '26.1.6'
      continue
    endif
    # The floors are set by what the pinned release reaches.
    floor = target / theme == 'r600/images' or (theme == 'graphics' and target != 'generic') ? '80' : '95'
    floor = theme == 'opengl' ? '90' : floor
    test(
      target / theme,
      python,
      args : [
        files('at_least_compared.py'),
        config.get_unquoted('NC_MESA_VERSION') == '26.1.6' ? floor : '50',
        'run', common, '--baseline', baselines / target + '.csv',
        '--output', output / target / theme, '--root', kernels, kernels / theme,
      ],
      suite : 'corpus',
      kwargs : product_test,
    )
  endforeach

  foreach stages, runs : {'compute' : '200', 'graphics' : '40'}
    # The graphics passes of other versions have bugs that no baseline lists.
    if stages == 'graphics' and config.get_unquoted('NC_MESA_VERSION') != '26.1.6'
      continue
    endif
    name = (stages == 'compute' ? 'fuzz' : 'fuzz-graphics') / target
    test(
      name,
      nircheck,
      args : [
        'fuzz', common, '--baseline', baselines / 'fuzz.csv', '--output', output / name,
        '--seed', '1', '--stages', stages, '--runs', runs,
      ],
      suite : 'fuzz',
      kwargs : nircheck_test,
    )
  endforeach
endforeach

test(
  'expected-values',
  nircheck,
  args : [
    'exec', '--tap', '-j', '1', '--baseline', baselines / 'expected-values.csv',
    '--output', output / 'exec', kernels,
  ],
  suite : 'corpus',
  kwargs : nircheck_test,
)

subdir('hooks')
subdir('lavapipe')
subdir('text')

# Setups. Each leaves out the tests that Mesa defines for its own tools.

not_ours = ['mesa']
add_test_setup('default', exclude_suites : not_ours, is_default : true)

if get_option('b_sanitize').contains('address')
  add_test_setup(
    'sanitize',
    env : {
      'ASAN_OPTIONS' : 'detect_leaks=1',
      'UBSAN_OPTIONS' : 'halt_on_error=1:print_summary=1:print_stacktrace=1:suppressions='
        + meson.current_source_dir() / 'ubsan.supp',
    },
    exclude_suites : not_ours,
    timeout_multiplier : 5,
  )
endif

add_test_setup(
  'valgrind',
  exe_wrapper : [find_program('under-valgrind')],
  exclude_suites : not_ours,
  timeout_multiplier : 50,
)
