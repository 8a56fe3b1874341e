/*
 * Every name, as a row. The core tells neither newctx() nor get_params() which algorithm it means, so each row gets its
 * own pair of those, and its own dispatch table around them.
 */
#include "algorithms.h"

#include <openssl/evp.h>

#include "ciphers/cipher.h"
#include "macs/zuc_mac.h"

/* clang-format off */

/* Symbol, name, aliases, kind, then gm_algorithm's fields. SM4's name strings are exactly the default provider's. */
#define SM4_CIPHERS(X) \
    X(sm4_ecb, "SM4-ECB", ":1.2.156.10197.1.104.1",            BLOCK, SM4(ECB, 16, 0)) \
    X(sm4_cbc, "SM4-CBC", ":SM4:1.2.156.10197.1.104.2",        BLOCK, SM4(CBC, 16, 16)) \
    X(sm4_ofb, "SM4-OFB", ":SM4-OFB128:1.2.156.10197.1.104.3", BLOCK, SM4(OFB, 16, 16)) \
    X(sm4_cfb, "SM4-CFB", ":SM4-CFB128:1.2.156.10197.1.104.4", BLOCK, SM4(CFB, 16, 16)) \
    X(sm4_ctr, "SM4-CTR", ":1.2.156.10197.1.104.7",            BLOCK, SM4(CTR, 16, 16)) \
    X(sm4_gcm, "SM4-GCM", ":1.2.156.10197.1.104.8",            GCM,   SM4(GCM, 16, 12)) \
    X(sm4_ccm, "SM4-CCM", ":1.2.156.10197.1.104.9",            CCM,   SM4(CCM, 16, 12)) \
    X(sm4_xts, "SM4-XTS", ":1.2.156.10197.1.104.10",           XTS,   SM4(XTS, 32, 16))

#define OTHER_CIPHERS(X) \
    X(ublock_128_128_ecb, "uBlock-128-128-ECB", "",        BLOCK, UBLOCK(ECB, 16, 16, 0)) \
    X(ublock_128_128_cbc, "uBlock-128-128-CBC", ":uBlock", BLOCK, UBLOCK(CBC, 16, 16, 16)) \
    X(ublock_128_128_ctr, "uBlock-128-128-CTR", "",        BLOCK, UBLOCK(CTR, 16, 16, 16)) \
    X(ublock_128_256_ecb, "uBlock-128-256-ECB", "",        BLOCK, UBLOCK(ECB, 16, 32, 0)) \
    X(ublock_128_256_cbc, "uBlock-128-256-CBC", "",        BLOCK, UBLOCK(CBC, 16, 32, 16)) \
    X(ublock_128_256_ctr, "uBlock-128-256-CTR", "",        BLOCK, UBLOCK(CTR, 16, 32, 16)) \
    X(ublock_256_256_ecb, "uBlock-256-256-ECB", "",        BLOCK, UBLOCK(ECB, 32, 32, 0)) \
    X(ublock_256_256_cbc, "uBlock-256-256-CBC", "",        BLOCK, UBLOCK(CBC, 32, 32, 16)) \
    X(ublock_256_256_ctr, "uBlock-256-256-CTR", "",        BLOCK, UBLOCK(CTR, 32, 32, 16)) \
    X(zuc_128,        "ZUC-128",        ":ZUC",                        PIPELINE, ZUC(128, 16, 16)) \
    X(eea3,           "128-EEA3",       ":ZUC-128-EEA3:128-NEA3:EEA3", PIPELINE, ZUC(EEA3, 16, 5)) \
    X(zuc_256,        "ZUC-256",        "",                            PIPELINE, ZUC(256, 32, 16)) \
    X(zuc_256_ivtail, "ZUC-256-IVTAIL", "",                            ZUC,      ZUC(256, 39, 16)) \
    X(nea6,           "256-NEA6",       "",                            PIPELINE, ZUC(NEA6, 32, 16)) \
    X(nca6,           "256-NCA6",       "",                            NCA6,     ZUC(NCA6, 32, 16), .mode = EVP_CIPH_GCM_MODE)

#define MACS(X) \
    X(eia3,        "128-EIA3",    ":EIA3:ZUC-128-EIA3:128-NIA3", MAC, ZUC(EIA3, 16, 5)) \
    X(zuc_256_mac, "ZUC-256-MAC", "",                            MAC, ZUC(256_MAC, 32, 23)) \
    X(nia6,        "256-NIA6",    "",                            MAC, ZUC(NIA6, 32, 16))

#define SM4(m, key, iv) .family = GM_SM4, .mode = EVP_CIPH_##m##_MODE, .block_len = 16, .key_len = (key), .iv_len = (iv)
#define UBLOCK(m, block, key, iv) \
    .family = GM_UBLOCK, .mode = EVP_CIPH_##m##_MODE, .block_len = (block), .key_len = (key), .iv_len = (iv)
#define ZUC(variant, key, iv) .family = GM_ZUC, .zuc = GM_ZUC_##variant, .key_len = (key), .iv_len = (iv)

#define DEFINE_ALGORITHM(symbol, name_, kind_, ...) \
    static const gm_algorithm symbol = {.name = (name_), .kind = &GM_##kind_##_KIND, __VA_ARGS__}; \
    static void *symbol##_newctx(void *provider) { return gm_context_new(provider, &(symbol)); }

#define DEFINE_CIPHER(symbol, name, aliases, kind, ...) \
    DEFINE_ALGORITHM(symbol, name, kind, __VA_ARGS__) \
    static int symbol##_get_params(OSSL_PARAM params[]) { return gm_cipher_get_params(&(symbol), params); } \
    static const OSSL_DISPATCH symbol##_functions[] = { \
        GM_FUNCTION(OSSL_FUNC_CIPHER_NEWCTX, symbol##_newctx), \
        GM_FUNCTION(OSSL_FUNC_CIPHER_GET_PARAMS, symbol##_get_params), \
        GM_CIPHER_FUNCTIONS, GM_##kind##_FUNCTIONS, {0, NULL}};

#define DEFINE_MAC(symbol, name, aliases, kind, ...) \
    DEFINE_ALGORITHM(symbol, name, kind, __VA_ARGS__) \
    static const OSSL_DISPATCH symbol##_functions[] = { \
        GM_FUNCTION(OSSL_FUNC_MAC_NEWCTX, symbol##_newctx), GM_MAC_FUNCTIONS, {0, NULL}};

#define ENTRY(symbol, name, aliases, ...) {name aliases, "provider=gmaccel", symbol##_functions, NULL},

SM4_CIPHERS(DEFINE_CIPHER)
OTHER_CIPHERS(DEFINE_CIPHER)
MACS(DEFINE_MAC)

static const OSSL_ALGORITHM all_ciphers[] = {SM4_CIPHERS(ENTRY) OTHER_CIPHERS(ENTRY) {0}};
static const OSSL_ALGORITHM other_ciphers[] = {OTHER_CIPHERS(ENTRY) {0}};
static const OSSL_ALGORITHM macs[] = {MACS(ENTRY) {0}};

/* clang-format on */

const OSSL_ALGORITHM *gm_algorithms(int operation, bool with_sm4)
{
    if (operation == OSSL_OP_CIPHER)
        return with_sm4 ? all_ciphers : other_ciphers;
    return operation == OSSL_OP_MAC ? macs : NULL;
}
