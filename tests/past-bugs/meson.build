# One nircheck for each script, here and in ../planted-bugs and ../graphics-bugs: an edited copy of a
# Mesa file comes before Mesa's archives on the link line, and so replaces the original. The scripts'
# line numbers hold for the pinned Mesa only. One more, nircheck-fixed, has all the patches in fixes/.

past_bug_programs = []
past_bugs_dir = ''
if get_option('mesa') != 'mesa'
  subdir_done()
endif
past_bugs_dir = meson.current_build_dir()

# For each program, the files that it replaces, and for each of those the script or the patches.
programs = {'fixed' : {}}
foreach path : found['bug']
  edit = files('..' / path)[0]
  if path.endswith('.patch')
    original = fs.read(edit).split('\n+++ b/')[1].split('\n')[0]
    patches = programs['fixed'].get(original, []) + [edit]
    programs += {'fixed' : programs['fixed'] + {original : patches}}
  else
    programs += {fs.stem(path) : {fs.read(edit).split('\n')[0].split()[2] : [edit]}}
  endif
endforeach

foreach name, replaced : programs
  args = ['-w']
  includes = []
  sources = []
  foreach original, edits : replaced
    if original.contains('/r600/')
      if 'r600' not in targets
        continue
      endif
      args += ['-iquote' + mesa_root / 'src/gallium/drivers/r600']
      foreach variable : drivers['r600']['includes']
        includes += mesa.get_variable(variable)
      endforeach
    endif
    args += ['-iquote' + mesa_root / fs.parent(original)]

    stem = name == 'fixed' ? 'fixed-' + fs.stem(original) : name
    operands = name == 'fixed' ? [original, '@OUTPUT@', '@INPUT@'] : ['@INPUT@', '@OUTPUT@']
    sources += custom_target(
      input : edits,
      output : stem + (original.endswith('.cpp') ? '.cpp' : '.c'),
      command : [find_program('apply'), mesa_root, operands],
      env : {'PYTHON' : mesa.get_variable('prog_python').full_path()},
    )
  endforeach
  if sources.length() == 0
    continue
  endif

  past_bug_programs += executable(
    'nircheck-' + name,
    sources,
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
