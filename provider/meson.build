provider_objects = static_library('provider',
  'algorithms.c', 'context.c', 'core.c', 'params.c', 'provider.c', 'zuc_message.c',
  'ciphers/block.c', 'ciphers/ccm.c', 'ciphers/cipher.c', 'ciphers/gcm.c', 'ciphers/nca6.c', 'ciphers/pipeline.c',
  'ciphers/xts.c', 'ciphers/zuc.c',
  'macs/zuc_mac.c',
  dependencies: [kernels, openssl_headers], gnu_symbol_visibility: 'hidden', pic: true)

# A system install goes where OpenSSL looks for modules. Any other stays under its prefix.
module_dir = get_option('prefix') / get_option('libdir') / 'ossl-modules'
if get_option('prefix') == '/usr'
  module_dir = libcrypto.get_variable(pkgconfig: 'modulesdir', default_value: module_dir)
endif

module = shared_library('gmaccel',
  name_prefix: '', link_whole: provider_objects, dependencies: kernels, install: true, install_dir: module_dir)
