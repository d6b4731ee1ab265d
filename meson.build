project(
  'nircheck',
  'c', 'cpp',
  version : '1.0.0',
  license : 'MIT',
  meson_version : '>= 1.4.0',
  default_options : [
    'buildtype=debugoptimized',
    'b_ndebug=false',
    'c_std=c11',
    'cpp_std=c++17',
    'wrap_mode=nofallback',
  ],
)

mesa = subproject(
  'mesa',
  default_options : [
    'gallium-drivers=r600,freedreno', 'tools=intel,panfrost', 'vulkan-drivers=', 'platforms=',
    'glx=disabled', 'egl=disabled', 'gbm=disabled', 'glvnd=disabled', 'llvm=disabled',
    'gallium-va=disabled', 'video-codecs=', 'opengl=false', 'gles1=disabled', 'gles2=disabled',
    'zstd=disabled', 'valgrind=disabled', 'libunwind=disabled', 'lmsensors=disabled',
    'xmlconfig=disabled', 'shader-cache=disabled', 'spirv-tools=disabled', 'allow-fallback-for=',
  ],
)
