library_target = shared_library('gmaccel', 'gmaccel.c', 'packets.c',
  dependencies: kernels, gnu_symbol_visibility: 'hidden', version: '1.0.0', install: true)
install_headers('gmaccel.h')
import('pkgconfig').generate(library_target, description: 'ZUC on many packets at once')

libgmaccel = declare_dependency(link_with: library_target, include_directories: include_directories('.'))
