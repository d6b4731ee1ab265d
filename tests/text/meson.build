# NIR text, written and read back after every step of a seeded sample of our corpus.

round_trip = executable(
  'round_trip',
  'round_trip.c',
  dependencies : idep_test_program,
  link_language : 'cpp',
  build_by_default : false,
)

seed = 0
foreach target : targets
  test(
    'round-trip' / target,
    round_trip,
    args : ['-t', target, '-p', '-f', '4', '-s', seed.to_string(), root / 'corpus' / 'kernels'],
    suite : 'corpus',
    timeout : timeout,
  )
  seed += 1
endforeach

# The nir_builder calls of an exported test.cpp, compiled and compared with their shader.

builders = custom_target(
  input : files(
    '../data/text/format-1.nir', '../data/text/graphics.nir', '../data/text/typed.nir',
    '../data/text/written-on-25.0.nir',
  ),
  output : 'builders.cpp',
  command : [
    executable(
      'emit_builders',
      'emit_builders.c',
      dependencies : idep_test_program,
      link_language : 'cpp',
      build_by_default : false,
    ),
    '@INPUT@',
  ],
  capture : true,
)

# An exported test spells things as the pinned Mesa does.
spellings = []
if config.get_unquoted('NC_MESA_VERSION') != '26.1.6'
  spellings = ['-include', 'ir/compat/compat.h']
endif

test(
  'builders',
  executable(
    'builders',
    builders,
    cpp_args : ['-Wno-missing-field-initializers', '-Wno-missing-declarations'] + spellings,
    dependencies : idep_test_program,
    build_by_default : false,
  ),
  suite : 'unit',
  timeout : timeout,
)
