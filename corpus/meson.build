nircheck_sources += files(
  'bad_entries.c',
  'bindings.c',
  'bindings_infer.c',
  'bindings_text.c',
  'cache.c',
  'descriptors.c',
  'entries.c',
  'file.c',
  'flags.c',
  'glsl.c',
  'glsl_include.c',
  'glslang.c',
  'header.c',
  'header_arg.c',
  'header_fit.c',
  'launch.c',
  'launch_text.c',
  'llvm_ir.c',
  'llvm_tools.c',
  'manifest.c',
  'module.c',
  'nir_module.c',
  'opencl_c.c',
  'reproducer.c',
  'scanner.c',
  'source.c',
  'spec_effect.c',
  'specialization.c',
  'spirv.c',
  'spirv_edit.c',
  'spirv_newer.c',
  'spirv_slice.c',
  'spirv_text.c',
  'tool.c',
  'translator.c',
  'values.c',
)

nircheck_sources += custom_target(
  input : 'corpus.rng',
  output : 'corpus_rng.h',
  command : [xxd, 'corpus_rng'],
)

# scripts/setup builds a glslang where the system's is too old. It is installed with the program.
built_glslang = meson.project_source_root() / '.deps/bin/glslang'
glslang_dir = get_option('libexecdir') / 'nircheck'
if fs.is_file(built_glslang)
  install_data(built_glslang, install_dir : glslang_dir)
endif

tool_paths = configuration_data()
tool_paths.set_quoted('NC_SPIRV_TOOLS_HEADER', spirv_tools_header)
tool_paths.set_quoted('NC_BUILT_GLSLANG', built_glslang)
tool_paths.set_quoted(
  'NC_INSTALLED_GLSLANG',
  fs.relative_to(glslang_dir / 'glslang', get_option('bindir')),
)
configure_file(output : 'tool_paths.h', configuration : tool_paths)
