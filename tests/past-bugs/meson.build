# One nircheck for each script, here and in ../planted-bugs and ../graphics-bugs: an edited copy of a
# Mesa file comes before Mesa's archives on the link line, and so replaces the original. The scripts'
# line numbers hold for the pinned Mesa only.

past_bug_programs = []
past_bugs_dir = ''
if get_option('mesa') != 'mesa'
  subdir_done()
endif
past_bugs_dir = meson.current_build_dir()

foreach path : found['bug']
  script = files('..' / path)[0]
  name = (path.contains('/fixes/') ? 'fixed-' : '') + fs.stem(path)
  original = fs.read(script).split('\n')[0].split()[2]

  args = ['-w', '-iquote', mesa_root / fs.parent(original)]
  includes = []
  if original.contains('/r600/')
    if 'r600' not in targets
      continue
    endif
    args += ['-iquote', mesa_root / 'src/gallium/drivers/r600']
    foreach variable : drivers['r600']['includes']
      includes += mesa.get_variable(variable)
    endforeach
  endif

  source = custom_target(
    input : script,
    output : name + (original.endswith('.cpp') ? '.cpp' : '.c'),
    command : [find_program('apply'), mesa_root, '@INPUT@', '@OUTPUT@'],
    env : {'PYTHON' : mesa.get_variable('prog_python').full_path()},
  )
  past_bug_programs += executable(
    'nircheck-' + name,
    source,
    c_args : args,
    cpp_args : args,
    include_directories : includes,
    dependencies : idep_test_program,
    link_whole : libnircheck_cli,
    link_args : '-Wl,--strip-debug',
    link_language : 'cpp',
    override_options : ['optimization=0', 'debug=false'],
    build_by_default : false,
  )
endforeach
