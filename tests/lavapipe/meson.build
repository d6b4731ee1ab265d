# The interpreter against a real driver. See run.py.

dep_vulkan = dependency('vulkan', required : false)
lavapipe_programs = {
  'INTERPRET' : executable(
    'interpret',
    'interpret.c',
    dependencies : idep_test_program,
    link_language : 'cpp',
    build_by_default : false,
  ),
}
if dep_vulkan.found()
  lavapipe_programs += {
    'DRAW' : executable(
      'draw',
      'draw.c',
      dependencies : [dep_vulkan, cpp.find_library('m')],
      override_options : ['b_sanitize=none'],
      build_by_default : false,
    ),
  }
endif

lavapipe_test = product_test + {'env' : python_test['env'] + {'NIRCHECK_DRAW' : ''}, 'depends' : []}
foreach name, program : lavapipe_programs
  lavapipe_test += {
    'env' : lavapipe_test['env'] + {'NIRCHECK_' + name : program.full_path()},
    'depends' : lavapipe_test['depends'] + [program],
  }
endforeach
test('lavapipe', python, args : files('run.py'), suite : 'cli', kwargs : lavapipe_test)
