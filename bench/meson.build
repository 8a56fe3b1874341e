peers = get_option('peers')
bench_x86 = host_machine.cpu_family() == 'x86_64'

bench_sources = files('batches.c', 'choice.c', 'contender.c', 'evp.c', 'job.c', 'library.c', 'main.c', 'report.c',
  'sizes.c', 'sweep.c', 'targets.c', 'trial.c', 'baselines/baselines.c')
bench_dependencies = [kernels, libgmaccel, libcrypto, cc.find_library('m', required: false),
  cc.find_library('dl', required: false)]
bench_args = ['-DBENCH_MODULE_DIR="@0@"'.format(module_dir),
  '-DBENCH_COMPILER="@0@ @1@"'.format(cc.get_id(), cc.version())]

gcrypt = dependency('libgcrypt', version: '>=1.9', method: 'pkg-config', required: peers)
if gcrypt.found()
  bench_sources += files('gcrypt.c')
  bench_dependencies += gcrypt
  bench_args += '-DBENCH_GCRYPT'
endif

# Version 1.3 brought the burst calls. Later ones want a session set up for each job.
if bench_x86
  ipsec_mb = cc.find_library('IPSec_MB', has_headers: 'intel-ipsec-mb.h', required: peers)
  if ipsec_mb.found() and cc.get_define('IMB_VERSION_STR', prefix: '#include <intel-ipsec-mb.h>').startswith('"1.3')
    bench_sources += files('ipsec_mb.c')
    bench_dependencies += ipsec_mb
    bench_args += '-DBENCH_IPSEC_MB'
  endif
endif

# The papers build with -O3 for their own CPU. baselines.c, which has no such flags, checks this one.
baseline_sources = files('baselines/zuc_merged.c')
if bench_x86
  baseline_sources += files('baselines/sm4_gathers.c', 'baselines/ublock_fbs.c', 'baselines/ublock_keys.c',
    'baselines/ublock_shuffles.c')
endif
baselines = static_library('baselines', baseline_sources,
  c_args: bench_x86 ? ['-mavx2', '-mbmi', '-mbmi2'] : [],
  dependencies: kernels.partial_dependency(compile_args: true, includes: true),
  override_options: ['optimization=3'])

executable('gmaccel-bench', bench_sources,
  c_args: bench_args,
  dependencies: bench_dependencies,
  link_with: baselines,
  install: true,
  install_rpath: get_option('prefix') == '/usr' ? '' : get_option('prefix') / get_option('libdir'))
