"""sm4.py CIPHER KEY IV: encrypts standard input with SM4-CBC or SM4-CTR."""

import sys

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

name, key, iv = sys.argv[1:]
data = sys.stdin.buffer.read()
if name == "sm4-cbc":
    padder = padding.PKCS7(128).padder()
    data = padder.update(data) + padder.finalize()
mode = {"sm4-cbc": modes.CBC, "sm4-ctr": modes.CTR}[name](bytes.fromhex(iv))
encryptor = Cipher(algorithms.SM4(bytes.fromhex(key)), mode).encryptor()
sys.stdout.buffer.write(encryptor.update(data) + encryptor.finalize())
