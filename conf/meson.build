cnf_template = files('gmaccel.cnf.in')
cnf_dir = get_option('prefix') / get_option('datadir') / 'gmaccel'
installed_module = module_dir / 'gmaccel.so'
installed_cnf = cnf_dir / 'gmaccel.cnf'
configure_file(input: cnf_template, output: 'gmaccel.cnf', configuration: {'module': installed_module},
  install_dir: cnf_dir)

# The top meson.build writes this one, since meson puts an output in the folder that declares it.
uninstalled_cnf = meson.project_build_root() / 'gmaccel-uninstalled.cnf'
