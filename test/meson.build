cmocka = dependency('cmocka')

# What every C test links. Its headers are included as "support/host.h" and so on.
support_dependencies = [cmocka, libcrypto, kernels]
support_library = static_library('support',
  'support/algorithm.c', 'support/check.c', 'support/data.c', 'support/guard.c', 'support/host.c', 'support/kat.c',
  'support/message.c', 'support/model_modes.c', 'support/model_zuc.c', 'support/stream.c', 'support/walk.c',
  c_args: [
    '-DBUILT_MODULE_DIR="@0@"'.format(meson.project_build_root() / 'provider'),
    '-DKAT_DIR="@0@"'.format(meson.current_source_dir() / 'kat'),
  ],
  dependencies: support_dependencies)
test_support = declare_dependency(
  link_with: support_library,
  include_directories: include_directories('.'),
  dependencies: support_dependencies)

# Each test's other dependencies. The slowest come first, so that they start first.
c_tests = {
  'lengths': [],
  'library': libgmaccel,
  'zuc': [],
  'aead': [],
  'block_modes': [],
  'contexts': [],
  'kat': [],
  'wycheproof': [],
  'pipeline': cc.find_library('dl', required: false),
  'names': [],
  'settings': [],
  'constants': [],
}
foreach name, dependencies : c_tests
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [test_support, dependencies]),
    depends: module, suite: 'core', timeout: 600)
endforeach

# For the long suite.
executable('long_streams', 'long_streams.c', dependencies: test_support)

legacy_program = executable('legacy_program', 'legacy_program.c', dependencies: libcrypto)
foreach name : ['enc', 'answers', 'speed', 'config', 'symbols', 'tls']
  test('cli_' + name, find_program('cli_@0@.sh'.format(name)), args: meson.project_build_root(),
    depends: [module, legacy_program], suite: 'cli', timeout: 600)
endforeach

subdir('trust')
subdir('install')
