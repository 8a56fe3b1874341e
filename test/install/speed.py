"""Prints the best speed of SM4-CTR in MB/s, on 64 KiB at a time, and a digest of the first output."""

import hashlib
import time
import timeit

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

data = bytes(65536)
encryptor = Cipher(algorithms.SM4(bytes(16)), modes.CTR(bytes(16))).encryptor()
digest = hashlib.sha256(encryptor.update(data)).hexdigest()
timer = timeit.Timer(lambda: encryptor.update(data), timer=time.thread_time)
print(round(len(data) / min(timer.repeat(300, 1)) / 1e6), digest)
