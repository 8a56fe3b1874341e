/* The S-box of GB/T 32907-2016, as a list of hexadecimal bytes from which tables are built. */
#ifndef GM_SM4_SBOX_H
#define GM_SM4_SBOX_H

/* clang-format off */
#define SM4_SBOX(X) \
    X(d6) X(90) X(e9) X(fe) X(cc) X(e1) X(3d) X(b7) X(16) X(b6) X(14) X(c2) X(28) X(fb) X(2c) X(05) \
    X(2b) X(67) X(9a) X(76) X(2a) X(be) X(04) X(c3) X(aa) X(44) X(13) X(26) X(49) X(86) X(06) X(99) \
    X(9c) X(42) X(50) X(f4) X(91) X(ef) X(98) X(7a) X(33) X(54) X(0b) X(43) X(ed) X(cf) X(ac) X(62) \
    X(e4) X(b3) X(1c) X(a9) X(c9) X(08) X(e8) X(95) X(80) X(df) X(94) X(fa) X(75) X(8f) X(3f) X(a6) \
    X(47) X(07) X(a7) X(fc) X(f3) X(73) X(17) X(ba) X(83) X(59) X(3c) X(19) X(e6) X(85) X(4f) X(a8) \
    X(68) X(6b) X(81) X(b2) X(71) X(64) X(da) X(8b) X(f8) X(eb) X(0f) X(4b) X(70) X(56) X(9d) X(35) \
    X(1e) X(24) X(0e) X(5e) X(63) X(58) X(d1) X(a2) X(25) X(22) X(7c) X(3b) X(01) X(21) X(78) X(87) \
    X(d4) X(00) X(46) X(57) X(9f) X(d3) X(27) X(52) X(4c) X(36) X(02) X(e7) X(a0) X(c4) X(c8) X(9e) \
    X(ea) X(bf) X(8a) X(d2) X(40) X(c7) X(38) X(b5) X(a3) X(f7) X(f2) X(ce) X(f9) X(61) X(15) X(a1) \
    X(e0) X(ae) X(5d) X(a4) X(9b) X(34) X(1a) X(55) X(ad) X(93) X(32) X(30) X(f5) X(8c) X(b1) X(e3) \
    X(1d) X(f6) X(e2) X(2e) X(82) X(66) X(ca) X(60) X(c0) X(29) X(23) X(ab) X(0d) X(53) X(4e) X(6f) \
    X(d5) X(db) X(37) X(45) X(de) X(fd) X(8e) X(2f) X(03) X(ff) X(6a) X(72) X(6d) X(6c) X(5b) X(51) \
    X(8d) X(1b) X(af) X(92) X(bb) X(dd) X(bc) X(7f) X(11) X(d9) X(5c) X(41) X(1f) X(10) X(5a) X(d8) \
    X(0a) X(c1) X(31) X(88) X(a5) X(cd) X(7b) X(bd) X(2d) X(74) X(d0) X(12) X(b8) X(e5) X(b4) X(b0) \
    X(89) X(69) X(97) X(4a) X(0c) X(96) X(77) X(7e) X(65) X(b9) X(f1) X(09) X(c5) X(6e) X(c6) X(84) \
    X(18) X(f0) X(7d) X(ec) X(3a) X(dc) X(4d) X(20) X(79) X(ee) X(5f) X(3e) X(d7) X(cb) X(39) X(48)
/* clang-format on */

#endif
