// sm4.js CIPHER KEY IV: encrypts standard input.
const [name, key, iv] = process.argv.slice(2);
const cipher = require("crypto").createCipheriv(name, Buffer.from(key, "hex"), Buffer.from(iv, "hex"));
process.stdin.pipe(cipher).pipe(process.stdout);
