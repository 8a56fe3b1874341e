kernel_include = include_directories('.')

# The instruction-set flags of each vector back end. They apply to its file in backends/ and to nothing else.
isa_flags = {}
cpu_source = files('cpu.c')
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-maes', '-mpclmul']
  vaes = avx2 + ['-mvaes', '-mvpclmulqdq']
  gfni = vaes + ['-mgfni']
  avx512 = gfni + ['-mavx512f', '-mavx512bw', '-mavx512vl']
  if get_option('simulate_x86')
    simulation = meson.project_source_root() / 'test/simulated'
    gfni = avx2 + ['-include', simulation / 'intrinsics.h', '-Wno-psabi']
    avx512 = gfni
    cpu_source = files(simulation / 'cpu.c')
  endif
  isa_flags = {'avx2': avx2, 'vaes': vaes, 'gfni': gfni, 'avx512': avx512}
elif host_machine.cpu_family() == 'aarch64' and host_machine.endian() == 'little'
  isa_flags = {'neon': ['-march=armv8-a+crypto'], 'sm4e': ['-march=armv8.2-a+crypto+sm4']}
endif

backend_libraries = []
foreach name, flags : isa_flags
  backend_libraries += static_library(name, 'backends' / name + '.c',
    c_args: flags, include_directories: kernel_include, gnu_symbol_visibility: 'hidden', pic: true)
endforeach

kernel_library = static_library('kernels',
  cpu_source, 'backend.c', 'bytes.c', 'selftest_blocks.c', 'selftest_zuc.c',
  'modes/cbc.c', 'modes/ccm.c', 'modes/ctr.c', 'modes/feedback.c', 'modes/gcm.c', 'modes/modes_portable.c',
  'modes/xts.c',
  'polyval/polyval.c', 'polyval/polyval_portable.c',
  'sm4/sm4_portable.c',
  'ublock/ublock_portable.c',
  'zuc/zuc_auth.c', 'zuc/zuc_batch.c', 'zuc/zuc_load.c', 'zuc/zuc_mac.c', 'zuc/zuc_portable.c', 'zuc/zuc_stream.c',
  'zuc/zuc_windows.c',
  include_directories: kernel_include, link_whole: backend_libraries, gnu_symbol_visibility: 'hidden', pic: true)

kernels = declare_dependency(link_with: kernel_library, include_directories: kernel_include)
