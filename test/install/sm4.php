<?php
// sm4.php CIPHER KEY IV: encrypts standard input.
[, $name, $key, $iv] = $argv;
echo openssl_encrypt(stream_get_contents(STDIN), $name, hex2bin($key), OPENSSL_RAW_DATA, hex2bin($iv));
