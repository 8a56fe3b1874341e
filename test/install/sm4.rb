# sm4.rb CIPHER KEY IV: encrypts standard input.
require "openssl"

name, key, iv = ARGV
cipher = OpenSSL::Cipher.new(name).encrypt
cipher.key = [key].pack("H*")
cipher.iv = [iv].pack("H*")
$stdout.binmode.write(cipher.update($stdin.binmode.read) + cipher.final)
