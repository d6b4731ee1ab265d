# What is installed beside the program, which finds the kernels relative to itself.

install_subdir(
  meson.project_source_root() / 'corpus' / 'kernels',
  install_dir : corpus_install_dir,
  strip_directory : true,
)

install_data(
  'completion.bash',
  rename : 'nircheck',
  install_dir : get_option('datadir') / 'bash-completion' / 'completions',
)

man_page = custom_target(
  input : ['man_page.py', nircheck, 'nircheck.1.in'],
  output : 'nircheck.1',
  command : [python, '-B', '@INPUT0@', nircheck.full_path(), '@INPUT2@'],
  capture : true,
  install : true,
  install_dir : get_option('mandir') / 'man1',
)

meson.add_postconf_script(python, '-B', files('../scripts/lib/leave_out_mesa.py'))
