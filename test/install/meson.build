shared_module('counting', 'counting.c', name_prefix: '',
  dependencies: [openssl_headers, cc.find_library('dl', required: false)])

# docs/recipes.md shows what each example prints, and installed.sh checks that against an installed copy.
foreach name, dependency : {'bit_lengths': libcrypto, 'pdcp': libgmaccel, 'zuc256': libcrypto}
  executable(name, meson.project_source_root() / 'examples' / name + '.c', dependencies: dependency)
endforeach
