test(
  'hooks',
  executable(
    'recorder',
    'recorder.c',
    c_args : nircheck_args,
    dependencies : idep_hooks,
    link_language : 'cpp',
    build_by_default : false,
  ),
  suite : 'unit',
  protocol : 'tap',
)
