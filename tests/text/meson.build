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
