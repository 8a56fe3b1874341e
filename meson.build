project('gmaccel', 'c',
  version: '1.0.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'debug=false', 'optimization=2', 'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGM_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wvla', '-Wstrict-prototypes', '-Wmissing-prototypes'),
  language: 'c')

libcrypto = dependency('libcrypto', version: '>=3.0')
# The module uses OpenSSL's headers and none of its code, so that one binary serves every host.
openssl_headers = libcrypto.partial_dependency(compile_args: true, includes: true)

subdir('kernels')
subdir('provider')
subdir('lib')
subdir('conf')
configure_file(input: cnf_template, output: 'gmaccel-uninstalled.cnf', configuration: {'module': module.full_path()})
subdir('tools')
subdir('bench')
if get_option('tests')
  subdir('test')
endif
