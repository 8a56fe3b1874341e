# These drive the provider from a mock core, without libcrypto.
mock_core = declare_dependency(
  link_with: [
    static_library('mock_core', 'core.c', 'workload.c', dependencies: [kernels, openssl_headers, libgmaccel]),
    provider_objects],
  dependencies: [kernels, openssl_headers, libgmaccel])

dl = cc.find_library('dl', required: false)
trust_programs = {
  'memory': executable('memory', 'memory.c', dependencies: [mock_core, test_support]),
  'shared_state': executable('shared_state', 'shared_state.c',
    dependencies: [test_support, libgmaccel, dl, dependency('threads')]),
  'self_test': executable('self_test', 'self_test.c',
    objects: library_target.extract_all_objects(recursive: false), link_with: provider_objects,
    link_args: '-Wl,--wrap=gm_backend_select', dependencies: [test_support, libgmaccel.partial_dependency(includes: true)]),
  'departures': executable('departures', 'departures.c', dependencies: test_support),
  'drop_in': executable('drop_in', 'drop_in.c', 'twin.c', dependencies: test_support),
}
foreach name, program : trust_programs
  test(name, program, suite: 'trust', depends: module, timeout: 300)
endforeach
test('frozen', executable('frozen', 'frozen.c', dependencies: mock_core), args: files('frozen.txt'), suite: 'trust')

# Run by the suites in scripts/suites.
executable('past_4_gib', 'past_4_gib.c', 'plain_zuc.c', dependencies: test_support)
executable('stack', 'stack.c', dependencies: [mock_core, test_support])
executable('constant_time', 'constant_time.c', dependencies: [mock_core, test_support, dl], build_by_default: false)
executable('fuzz', 'fuzz.c', dependencies: [mock_core, test_support.partial_dependency(includes: true)], link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=getentropy'],
  build_by_default: false)
