cmocka = dependency('cmocka')

# What every C test links. Its headers are included as "support/host.h" and so on.
support_dependencies = [cmocka, libcrypto, kernels]
support_library = static_library('support',
  'support/check.c', 'support/data.c', 'support/guard.c', 'support/host.c', 'support/walk.c',
  c_args: '-DBUILT_MODULE_DIR="@0@"'.format(meson.project_build_root() / 'provider'),
  dependencies: support_dependencies)
test_support = declare_dependency(
  link_with: support_library,
  include_directories: include_directories('.'),
  dependencies: support_dependencies)

subdir('trust')
subdir('install')
