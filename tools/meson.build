executable('gmaccel-status', 'config.c', 'diagnose.c', 'host.c', 'status.c', 'trial.c',
  c_args: ['-DINSTALLED_CNF="@0@"'.format(installed_cnf), '-DINSTALLED_MODULE="@0@"'.format(installed_module)],
  dependencies: [libcrypto, kernels],
  install: true)

install_man(configure_file(input: 'gmaccel-status.1.in', output: 'gmaccel-status.1',
  configuration: {'version': meson.project_version(), 'cnf': installed_cnf, 'module': installed_module}))
