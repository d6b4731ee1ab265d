nircheck_sources += files(
  'bundled.c',
  'compile/cache.c',
  'compile/flags.c',
  'compile/glsl.c',
  'compile/glsl_include.c',
  'compile/llvm_ir.c',
  'compile/llvm_tools.c',
  'compile/opencl_c.c',
  'compile/translator.c',
  'entries.c',
  'fossilize/archive.c',
  'fossilize/pipeline.c',
  'fossilize/reader.c',
  'fossilize/sources.c',
  'fossilize/state.c',
  'link.c',
  'manifest.c',
  'module.c',
  'piglit/header.c',
  'piglit/header_arg.c',
  'piglit/script.c',
  'piglit/script_draws.c',
  'piglit/script_values.c',
  'piglit/shader_test.c',
  'reproducer_read.c',
  'reproducer_write.c',
  'source.c',
  'source_pipelines.c',
  'spirv/bad_entries.c',
  'spirv/edit.c',
  'spirv/newer.c',
  'spirv/slice.c',
  'spirv/spec_effect.c',
  'spirv/specialization.c',
  'spirv/spirv.c',
  'spirv/text.c',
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
