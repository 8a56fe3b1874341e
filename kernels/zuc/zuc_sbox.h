/* The S-boxes of GB/T 33133.1, as lists of hexadecimal bytes from which tables are built. */
#ifndef GM_ZUC_SBOX_H
#define GM_ZUC_SBOX_H

/* clang-format off */
#define ZUC_S0(X) \
    X(3e) X(72) X(5b) X(47) X(ca) X(e0) X(00) X(33) X(04) X(d1) X(54) X(98) X(09) X(b9) X(6d) X(cb) \
    X(7b) X(1b) X(f9) X(32) X(af) X(9d) X(6a) X(a5) X(b8) X(2d) X(fc) X(1d) X(08) X(53) X(03) X(90) \
    X(4d) X(4e) X(84) X(99) X(e4) X(ce) X(d9) X(91) X(dd) X(b6) X(85) X(48) X(8b) X(29) X(6e) X(ac) \
    X(cd) X(c1) X(f8) X(1e) X(73) X(43) X(69) X(c6) X(b5) X(bd) X(fd) X(39) X(63) X(20) X(d4) X(38) \
    X(76) X(7d) X(b2) X(a7) X(cf) X(ed) X(57) X(c5) X(f3) X(2c) X(bb) X(14) X(21) X(06) X(55) X(9b) \
    X(e3) X(ef) X(5e) X(31) X(4f) X(7f) X(5a) X(a4) X(0d) X(82) X(51) X(49) X(5f) X(ba) X(58) X(1c) \
    X(4a) X(16) X(d5) X(17) X(a8) X(92) X(24) X(1f) X(8c) X(ff) X(d8) X(ae) X(2e) X(01) X(d3) X(ad) \
    X(3b) X(4b) X(da) X(46) X(eb) X(c9) X(de) X(9a) X(8f) X(87) X(d7) X(3a) X(80) X(6f) X(2f) X(c8) \
    X(b1) X(b4) X(37) X(f7) X(0a) X(22) X(13) X(28) X(7c) X(cc) X(3c) X(89) X(c7) X(c3) X(96) X(56) \
    X(07) X(bf) X(7e) X(f0) X(0b) X(2b) X(97) X(52) X(35) X(41) X(79) X(61) X(a6) X(4c) X(10) X(fe) \
    X(bc) X(26) X(95) X(88) X(8a) X(b0) X(a3) X(fb) X(c0) X(18) X(94) X(f2) X(e1) X(e5) X(e9) X(5d) \
    X(d0) X(dc) X(11) X(66) X(64) X(5c) X(ec) X(59) X(42) X(75) X(12) X(f5) X(74) X(9c) X(aa) X(23) \
    X(0e) X(86) X(ab) X(be) X(2a) X(02) X(e7) X(67) X(e6) X(44) X(a2) X(6c) X(c2) X(93) X(9f) X(f1) \
    X(f6) X(fa) X(36) X(d2) X(50) X(68) X(9e) X(62) X(71) X(15) X(3d) X(d6) X(40) X(c4) X(e2) X(0f) \
    X(8e) X(83) X(77) X(6b) X(25) X(05) X(3f) X(0c) X(30) X(ea) X(70) X(b7) X(a1) X(e8) X(a9) X(65) \
    X(8d) X(27) X(1a) X(db) X(81) X(b3) X(a0) X(f4) X(45) X(7a) X(19) X(df) X(ee) X(78) X(34) X(60)

#define ZUC_S1(X) \
    X(55) X(c2) X(63) X(71) X(3b) X(c8) X(47) X(86) X(9f) X(3c) X(da) X(5b) X(29) X(aa) X(fd) X(77) \
    X(8c) X(c5) X(94) X(0c) X(a6) X(1a) X(13) X(00) X(e3) X(a8) X(16) X(72) X(40) X(f9) X(f8) X(42) \
    X(44) X(26) X(68) X(96) X(81) X(d9) X(45) X(3e) X(10) X(76) X(c6) X(a7) X(8b) X(39) X(43) X(e1) \
    X(3a) X(b5) X(56) X(2a) X(c0) X(6d) X(b3) X(05) X(22) X(66) X(bf) X(dc) X(0b) X(fa) X(62) X(48) \
    X(dd) X(20) X(11) X(06) X(36) X(c9) X(c1) X(cf) X(f6) X(27) X(52) X(bb) X(69) X(f5) X(d4) X(87) \
    X(7f) X(84) X(4c) X(d2) X(9c) X(57) X(a4) X(bc) X(4f) X(9a) X(df) X(fe) X(d6) X(8d) X(7a) X(eb) \
    X(2b) X(53) X(d8) X(5c) X(a1) X(14) X(17) X(fb) X(23) X(d5) X(7d) X(30) X(67) X(73) X(08) X(09) \
    X(ee) X(b7) X(70) X(3f) X(61) X(b2) X(19) X(8e) X(4e) X(e5) X(4b) X(93) X(8f) X(5d) X(db) X(a9) \
    X(ad) X(f1) X(ae) X(2e) X(cb) X(0d) X(fc) X(f4) X(2d) X(46) X(6e) X(1d) X(97) X(e8) X(d1) X(e9) \
    X(4d) X(37) X(a5) X(75) X(5e) X(83) X(9e) X(ab) X(82) X(9d) X(b9) X(1c) X(e0) X(cd) X(49) X(89) \
    X(01) X(b6) X(bd) X(58) X(24) X(a2) X(5f) X(38) X(78) X(99) X(15) X(90) X(50) X(b8) X(95) X(e4) \
    X(d0) X(91) X(c7) X(ce) X(ed) X(0f) X(b4) X(6f) X(a0) X(cc) X(f0) X(02) X(4a) X(79) X(c3) X(de) \
    X(a3) X(ef) X(ea) X(51) X(e6) X(6b) X(18) X(ec) X(1b) X(2c) X(80) X(f7) X(74) X(e7) X(ff) X(21) \
    X(5a) X(6a) X(54) X(1e) X(41) X(31) X(92) X(35) X(c4) X(33) X(07) X(0a) X(ba) X(7e) X(0e) X(34) \
    X(88) X(b1) X(98) X(7c) X(f3) X(3d) X(60) X(6c) X(7b) X(ca) X(d3) X(1f) X(32) X(65) X(04) X(28) \
    X(64) X(be) X(85) X(9b) X(2f) X(59) X(8a) X(d7) X(b0) X(25) X(ac) X(af) X(12) X(03) X(e2) X(f2)
/* clang-format on */

#endif
